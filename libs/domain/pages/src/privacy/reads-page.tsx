import { READS_QUERY } from '#lib/domain/graphql';
import { Named } from '../frame/links.js';
import { required, type Page } from '../frame/page.js';
import { FROM_OLDEST, Listed, readList } from '../parts/lists.js';
import { Table } from '../parts/table.js';
import { Time } from '../parts/values.js';
import { NO_READS } from '../text/privacy.js';

export const readsPage: Page = {
  path: '/reads',
  section: 'Privacy',
  async show(request) {
    const id = required(request, 'id');
    const reads = await readList(
      request,
      { noun: 'read', sorts: FROM_OLDEST },
      async (place) => (await request.query(READS_QUERY, { id, ...place })).page,
    );
    const body = (
      <Listed list={reads} empty={NO_READS}>
        <Table
          label="Reads of its speech"
          rows={reads.nodes}
          columns={[
            { name: 'When', cell: ({ at }) => <Time at={at} /> },
            { name: 'Reader', cell: ({ reader }) => reader },
            { name: 'Route', cell: ({ route }) => route },
          ]}
        />
      </Listed>
    );
    return { title: `Who read call ${id}`, trail: [<Named page="session" id={id} />], body };
  },
};
