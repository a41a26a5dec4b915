import type { VNode } from 'preact';
import type { WholeSession } from '#lib/domain/answers';
import { groupBy, sha256Hex } from '#lib/domain/events';
import type { Act } from '#lib/domain/policy';
import { RatesMeaning, RatesView } from '../calls/rates-view.js';
import { Section } from '../parts/layout.js';
import type { ActData } from '../policy/session-data.js';
import { SessionView } from '../policy/session-view.js';
import { Turns, turnsInDocument } from '../policy/turn-links.js';
import { ViolationTable } from '../policy/violations.js';
import { REPORT_LIMITS, type ExportReport, type ReportedSession } from './report-data.js';
import { LeftOut } from './report-summary.js';

const RATES_FILE = 'results/sessions/rates.csv';

export function MonthlyRates({ overview: { callRates }, actorRates }: ExportReport): VNode | null {
  if (callRates.length === 0) return null;
  const months = callRates.slice(-REPORT_LIMITS.months).reverse();
  const byMonth = groupBy(actorRates, ({ period }) => period ?? '');
  return (
    <Section title="Rates of the calls in this export">
      <RatesMeaning />
      <LeftOut shown={months.length} of={callRates.length} kept="the latest months" where={RATES_FILE} />
      {months.map((total) => {
        const all = byMonth.get(total.period ?? '') ?? [];
        const byActor = all.slice(0, REPORT_LIMITS.actors);
        return (
          <Section title={total.period}>
            <RatesView byActor={byActor} total={[total]} />
            <LeftOut shown={byActor.length} of={all.length} kept="the first actors by id" where={RATES_FILE} />
          </Section>
        );
      })}
    </Section>
  );
}

export function Call({ detail, reasons }: Pick<ReportedSession, 'reasons'> & { detail: WholeSession }): VNode {
  function withReason<Own extends Act>(act: Own): Own & ActData {
    const value = reasons.get(act.eventId);
    return { ...act, reason: value ? { value } : null };
  }
  const { reviews, withdrawal } = detail.session;
  const session = {
    ...detail.session,
    reviews: reviews.map((review) => ({ ...withReason(review), ruling: review.ruling && withReason(review.ruling) })),
    withdrawal: withdrawal && withReason(withdrawal),
  };
  const violating = detail.turns.filter(({ violations }) => violations.length > 0);
  return (
    <Turns.Provider value={turnsInDocument(`${sha256Hex(session.id).slice(0, 8)}-`)}>
      <SessionView
        {...detail}
        session={session}
        violations={violating.length > 0 && <ViolationTable turns={violating} />}
      />
    </Turns.Provider>
  );
}
