import { compact } from 'es-toolkit';
import { countOf, ProbativeError } from '#lib/domain/events';
import { ERASE_MUTATION } from '#lib/domain/graphql';
import { Named, withQuery } from '../frame/links.js';
import { required, type Form, type Page } from '../frame/page.js';
import { Field, PostForm } from '../parts/forms.js';
import { Notice } from '../parts/layout.js';
import { Table } from '../parts/table.js';
import { Time } from '../parts/values.js';
import { erasureNotes, NOT_FINAL } from '../text/privacy.js';

const DRY_RUN = { reason: 'Dry run', dryRun: true };

/** No id holds a tab. */
const SEPARATOR = '\t';

/** Any more would not fit an address. */
const MAX_IDS_LENGTH = 4000;

const eraseAddress = (ids: string[]): string => withQuery('/erase', { calls: ids.join(SEPARATOR) });

export const erasePage: Page = {
  path: '/erase',
  section: 'Privacy',
  async show(request) {
    const { plan } = await request.query(ERASE_MUTATION, {
      sessions: required(request, 'calls').split(SEPARATOR),
      ...DRY_RUN,
    });
    const open = plan.sessions.filter(({ erased }) => !erased);
    const frame = { title: 'Erase speech', trail: [<a href="/privacy">Privacy</a>] };
    if (open.length === 0) return { ...frame, body: <Notice title="There is nothing left to erase." /> };
    const body = (
      <>
        <Notice tone="warn" title={`This erases the speech of ${countOf(open.length, 'call')}, and cannot be undone.`}>
          <p>Ids, times, actions and codes stay, and no rate or finding changes. The reasons of reviews go too.</p>
          {erasureNotes(plan).map((note) => (
            <p>{note}</p>
          ))}
        </Notice>
        <Table
          label="What it touches"
          rows={open}
          columns={[
            { name: 'Call', cell: ({ id }) => <Named page="session" id={id} /> },
            { name: 'Began', cell: ({ beganAt }) => <Time at={beganAt} /> },
            { name: 'Actor', cell: ({ actors }) => actors.join(', ') },
            { name: 'Turns', kind: 'number', cell: ({ turns }) => turns },
            { name: 'Reviews', kind: 'number', cell: ({ reviews }) => reviews },
            {
              name: 'Rejected or conflicting records',
              kind: 'number',
              cell: (call) => call.rejections + call.conflicts,
            },
          ]}
        />
        <PostForm action={eraseForm} name="Confirm the erasure">
          {open.map(({ id }) => (
            <input type="hidden" name="session" value={id} />
          ))}
          <Field label="Reason, kept for ever" name="reason" required wide />
          <button>Erase {countOf(open.length, 'call')} for good</button>
        </PostForm>
        <p class="faint">{NOT_FINAL}</p>
      </>
    );
    return { ...frame, body };
  },
};

/** It is posted, so that a subject's reference is in no address. */
export const findToEraseForm: Form = {
  path: '/erase/find',
  scope: 'erase',
  async submit(query, fields) {
    const target = { sessions: compact([fields.get('session')?.trim()]), subject: fields.get('subject') || null };
    const address = eraseAddress(
      (await query(ERASE_MUTATION, { ...target, ...DRY_RUN })).plan.sessions.map(({ id }) => id),
    );
    if (address.length <= MAX_IDS_LENGTH) return { to: address };
    throw new ProbativeError(
      'TOO_LARGE',
      'This subject has too many calls for one page. Use `probative erase --subject`.',
    );
  },
};

export const eraseForm: Form = {
  path: '/erase',
  scope: 'erase',
  async submit(query, fields) {
    const sessions = fields.getAll('session');
    await query(ERASE_MUTATION, { sessions, reason: fields.get('reason') ?? '', dryRun: false });
    const to = sessions.length === 1 ? withQuery('/session', { id: sessions[0] }) : '/privacy';
    return { to, done: `The speech of ${countOf(sessions.length, 'call')} is erased.` };
  },
};
