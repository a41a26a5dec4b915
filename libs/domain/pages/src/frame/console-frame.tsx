import type { ComponentChildren, VNode } from 'preact';
import { Section } from '../parts/layout.js';
import { may, Visiting, type Visit } from './visit.js';

const SECTIONS = {
  Overview: '/',
  Releases: '/releases',
  Campaigns: '/campaigns',
  Evaluations: '/evaluations',
  Calls: '/calls',
  Reviews: '/reviews',
  Findings: '/findings',
  Policy: '/policy',
  Privacy: '/privacy',
  Ledger: '/ledger',
  Import: '/import',
  GraphiQL: '/graphiql',
};

function sectionsFor(visit: Visit | null): ConsoleSection[] {
  if (!visit) return [];
  if (visit.viewer.actors) return ['Overview', 'Calls', 'Findings'];
  return (Object.keys(SECTIONS) as ConsoleSection[]).filter((name) => name !== 'Import' || may(visit, 'ingest'));
}

export type ConsoleSection = keyof typeof SECTIONS;

export interface PageContent {
  title: string;
  /** The title, unless given. */
  heading?: string;
  /** The way back up. A step that is false or null is left out. */
  trail?: ComponentChildren[];
  body: ComponentChildren;
}

interface Props extends PageContent {
  section?: ConsoleSection;
  /** Null until the reader is known. */
  visit: Visit | null;
  signedIn: boolean;
  notice?: ComponentChildren;
}

export function ConsoleFrame({ section, visit, signedIn, notice, trail, title, heading = title, body }: Props): VNode {
  return (
    <Visiting.Provider value={visit}>
      <header class="masthead">
        <div>
          <a class="skip" href="#content">
            Skip to the content
          </a>
          <a href="/">
            <strong>Probative</strong>
          </a>
          {visit && (
            <>
              <form role="search" action="/search">
                <input type="search" name="q" aria-label="Find by id" placeholder="Find by id" required />
              </form>
              <nav aria-label="Sections">
                {sectionsFor(visit).map((name) => (
                  <a href={SECTIONS[name]} aria-current={name === section ? 'true' : undefined}>
                    {name}
                  </a>
                ))}
              </nav>
            </>
          )}
          {signedIn && (
            <form method="post" action="/sign-out">
              <button>Sign out</button>
            </form>
          )}
        </div>
      </header>
      <main id="content">
        {notice}
        {trail && (
          <nav class="trail" aria-label="Breadcrumb">
            {trail.filter(Boolean).map((step) => (
              <>{step} › </>
            ))}
          </nav>
        )}
        <Section title={heading}>{body}</Section>
      </main>
    </Visiting.Provider>
  );
}
