import type { VNode } from 'preact';
import type { CallData } from '#lib/domain/graphql';
import { Named } from '../frame/links.js';
import { Badge, type Tone } from '../parts/badge.js';
import { Notice } from '../parts/layout.js';
import type { SessionData } from '../policy/session-data.js';
import { callResult } from '../text/calls.js';
import { Act } from './review-list.js';

/** Only a call that was read in full, with nothing to doubt, looks clean. */
function toneOf({ standing, coverage, violatedControls, reviewedControls, caveats, reviews }: CallData): Tone {
  if (standing === 'WITHDRAWN') return 'plain';
  if (reviewedControls.length > 0) return 'bad';
  const isInDoubt = violatedControls.length + caveats.length > 0 || reviews.some(({ status }) => status === 'PENDING');
  return coverage === 'FULL' && !isInDoubt ? 'good' : 'warn';
}

export function CallResult({ call }: { call: CallData }): VNode {
  return (
    <span class="wraps">
      <Badge value={callResult(call)} tone={toneOf(call)} />
    </span>
  );
}

export function ResultNotice({ call }: { call: SessionData }): VNode {
  const { coverage, coverageReason, caveats, withdrawal } = call;
  return (
    <Notice tone={toneOf(call)} title={`Result: ${callResult(call)}`}>
      {withdrawal && (
        <>
          <p>
            {withdrawal.replacement === null
              ? 'It is retracted'
              : ['It is superseded by ', <Named page="session" id={withdrawal.replacement} />]}
            , and counts in no rate.
          </p>
          <Act verb="Withdrawn" act={withdrawal} />
        </>
      )}
      {coverage !== 'FULL' && <p>{coverageReason} It cannot be called clean, and no rate counts it.</p>}
      {caveats.map(({ control, message }) => (
        <p>
          {control}: {message}
        </p>
      ))}
    </Notice>
  );
}
