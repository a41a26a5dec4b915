import { uniq } from 'es-toolkit';
import { linkCampaigns, releaseAnswer, type ReleaseAnswer } from '#lib/domain/answers';
import {
  challengesTo,
  checkReleasePublications,
  deadFrom,
  decidingCampaigns,
  doubtedCampaigns,
  RELEASE_SUMMARY,
  releaseStream,
  ReleaseView,
  scenarioHistories,
  summaryOfHistory,
  type AppliedProfile,
  type Campaign,
} from '#lib/domain/campaigns';
import { standingEvents } from '#lib/domain/events';
import { campaignProblems, publishedSignals, type Signals } from '#lib/domain/findings';
import { Ledger } from '#lib/write/ledger';
import { insertRows } from '../insert-rows.js';
import { saveProblems } from '../problem-rows.js';
import type { Store } from './campaign-view.js';
import { codesOf, encode, resultsOfRow, stampOf } from './encoding.js';
import { ReleaseCampaigns } from './release-campaigns.js';
import { resolveSignals } from './signals.js';
import { NO_RELEASE, type ReleaseStream } from './tables.js';

/** It sorts before every time. */
const ALWAYS = '';

const overviewOf = ({ substrateVerdict: substrate, nhiVerdict: nhi }: ReleaseAnswer<string>): object => ({
  substrate_verdict: substrate.value,
  substrate_campaign: substrate.campaign,
  doubts: codesOf(substrate.doubts),
  substrate_caveats: codesOf(substrate.caveats),
  nhi_verdict: nhi.value,
  nhi_campaign: nhi.campaign,
  nhi_caveats: codesOf(nhi.caveats),
});

/** Derives a release's verdicts and findings from its campaigns' rows. */
export async function refreshRelease(store: Store, stream: ReleaseStream): Promise<void> {
  const { db, tables } = store;
  const { id } = stream;
  const rows = await tables
    .selectFrom('campaigns')
    .select(['head', 'has_counted_runs', 'signals', 'results'])
    .where('release', '=', id)
    .execute();
  const signals = rows.map((row) => JSON.parse(row.signals) as Signals);
  await tables.deleteFrom('releases').where('id', '=', id).execute();
  if (id === NO_RELEASE || (rows.length === 0 && !stream.named))
    return saveProblems(db, 'campaign_problems', id, campaignProblems(signals));

  const profile = JSON.parse(stream.profile) as AppliedProfile;
  const range = { stream: releaseStream(id), to: stream.length };
  const events = standingEvents((await new Ledger(db).readStreams([range])).get(range.stream) ?? []);
  const reader = new ReleaseCampaigns(store, id, profile);
  const ranked = rows.map((row) => ({ ...resultsOfRow(row), hasCountedRuns: row.has_counted_runs }));
  const histories = encode(scenarioHistories(ranked).map(summaryOfHistory));
  // A published summary is checked against every campaign.
  const hasSummary = events.some(({ type }) => type === RELEASE_SUMMARY);
  const campaigns = await reader.own(hasSummary ? undefined : decidingCampaigns(id, profile.rules, ranked));
  const strayHeads = (await reader.strayHeads()).map((head) => ({ head }));
  const challengers = challengesTo(id, profile.rules, campaigns, strayHeads).map(({ campaign }) => campaign);
  const strays: Campaign[] = [];
  for (const stray of strayHeads) if (challengers.includes(stray)) strays.push(await reader.stray(stray.head));

  const first = new ReleaseView(id, profile, campaigns, ALWAYS, strays);
  const changes = first.matrix.flatMap(({ runningCampaign }) => runningCampaign?.newestEvidenceAt ?? []).map(deadFrom);
  for (const release of [
    first,
    ...uniq(changes).map((time) => new ReleaseView(id, profile, campaigns, time, strays)),
  ]) {
    const answer = linkCampaigns(releaseAnswer(release), (campaign) => campaign.id);
    const published = await checkReleasePublications(release, events, reader);
    const figures = {
      profile: stream.profile,
      overview: overviewOf(answer),
      answer: encode(answer),
      published: encode(published),
      histories,
    };
    await insertRows(db, 'releases', [
      { id, valid_from: release.asOf, ...stampOf(stream.last_event_id, profile), ...figures },
    ]);
    if (release !== first) continue;
    for (const each of publishedSignals(release, events, published)) signals.push(await resolveSignals(tables, each));
  }
  await saveProblems(db, 'campaign_problems', id, campaignProblems(signals, doubtedCampaigns(first)));
}
