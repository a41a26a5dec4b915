import { READS_QUERY } from '#lib/domain/graphql';
import { Named } from '../frame/links.js';
import { nextPage, required, type Page } from '../frame/page.js';
import { NextPage } from '../parts/layout.js';
import { Table } from '../parts/table.js';
import { Time } from '../parts/values.js';
import { NO_READS } from '../text/privacy.js';

export const readsPage: Page = {
  path: '/reads',
  section: 'Privacy',
  async show(request) {
    const id = required(request, 'id');
    const { page } = await request.query(READS_QUERY, { id, after: request.params.after });
    const body = (
      <>
        <Table
          label="Reads of its speech"
          rows={page.nodes}
          empty={NO_READS}
          columns={[
            { name: 'When', cell: ({ at }) => <Time at={at} /> },
            { name: 'Reader', cell: ({ reader }) => reader },
            { name: 'Route', cell: ({ route }) => route },
          ]}
        />
        <NextPage href={nextPage(request, page)} />
      </>
    );
    return { title: `Who read call ${id}`, trail: [<Named page="session" id={id} />], body };
  },
};
