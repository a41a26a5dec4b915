import type { ComponentChildren, VNode } from 'preact';
import { Section } from '../parts/layout.js';

const SECTIONS = {
  Releases: '/',
  Evaluations: '/evaluations',
  Calls: '/calls',
  Reviews: '/reviews',
  Policy: '/policy',
  Privacy: '/privacy',
  Findings: '/findings',
  Ledger: '/ledger',
  GraphiQL: '/graphiql',
};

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
  signedIn: boolean;
  notice?: ComponentChildren;
}

export function ConsoleFrame({ section, signedIn, notice, trail, title, heading = title, body }: Props): VNode {
  return (
    <>
      <header class="masthead">
        <div>
          <a class="skip" href="#content">
            Skip to the content
          </a>
          <strong>Probative</strong>
          <nav aria-label="Sections">
            {Object.entries(SECTIONS).map(([name, href]) => (
              <a href={href} aria-current={name === section ? 'true' : undefined}>
                {name}
              </a>
            ))}
          </nav>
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
    </>
  );
}
