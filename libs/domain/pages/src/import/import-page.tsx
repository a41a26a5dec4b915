import type { VNode } from 'preact';
import { shellWord } from '#lib/domain/events';
import type { Action, Page } from '../frame/page.js';
import { may, useVisit } from '../frame/visit.js';
import { Field, PostForm } from '../parts/forms.js';
import { Notice } from '../parts/layout.js';

export const uploadAction: Action = { path: '/import', scope: 'ingest' };

/** Each is a parameter of POST /v1/evidence. */
export const UPLOAD_HINTS = {
  release: 'Release, for evaluations',
  campaign: 'Campaign, for reports that name none',
  actor: 'Actor, for calls that name none',
  ai_speaker: 'AI speaker, for calls that do not say',
};

/** The ways to fill this store, and no other. */
export function HowToImport(): VNode | null {
  const visit = useVisit();
  if (!visit) return null;
  if (!may(visit, 'ingest')) return <p>Importing needs a credential with the scope "ingest".</p>;
  const { importUrl, needsKey } = visit;
  return (
    <>
      <p>
        Import an evaluation tool's results, calls, campaign folders, or any folder above them
        {importUrl === null && ', with the address of the ingest service'}:
      </p>
      <pre>
        {needsKey && 'PROBATIVE_API_KEY=KEY '}npx probative import --url {shellWord(importUrl ?? 'URL')} FOLDER
      </pre>
      {importUrl !== null && (
        <PostForm action={uploadAction} name="Upload" files>
          <label class="wide">
            Or upload files
            <input type="file" name="files" multiple required />
          </label>
          {Object.entries(UPLOAD_HINTS).map(([name, label]) => (
            <Field label={label} name={name} />
          ))}
          <button>Upload</button>
        </PostForm>
      )}
    </>
  );
}

export function NothingStored({ what }: { what: string }): VNode {
  const actors = useVisit()?.viewer.actors;
  if (actors) return <Notice title={`No ${what} names your actor ${actors.join(' or ')}.`} />;
  return (
    <Notice title={`No ${what} is stored yet.`}>
      <HowToImport />
      <p>
        For invented examples, start the server with <code>--demo</code>.
      </p>
    </Notice>
  );
}

export const importPage: Page = {
  path: uploadAction.path,
  section: 'Import',
  show: () => Promise.resolve({ title: 'Import', body: <HowToImport /> }),
};
