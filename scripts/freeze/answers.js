const RATE = '{ mean min max n }';
const SHARE = '{ count of rate }';
const CORRECTION = '{ eventId target replacement reason author submitter at }';
const REASONS = 'reasons { code eventIds } caveats { code scenario arm } campaign { id } profileDigest';

// Nothing here may depend on the clock, on a setting, or on what a later version adds to a ledger when it starts.
const QUERIES = {
  release: `{ release(id: "synthetic-v1") {
    profiles { digest rules } gate { open } withdrawnCampaigns { id withdrawal ${CORRECTION} }
    matrix { framework transport role state campaign { id } }
    substrateVerdict { value missingScenarios sweep { passed target } ${REASONS} }
    nhiVerdict { value scenarios { scenario value basis } ${REASONS} }
    consistency { value rows { playbookScenario substrateScenario consistent } }
    scenarioHistories { nodes { scenario flaky flips results { campaign { id } report { status } } } }
    published { kind fieldsChecked disagreements { field kind published derived } }
  } }`,
  campaigns: `{ campaigns { nodes {
    id eventCount finished completedAt framework transport overallPass release { id } corrections ${CORRECTION}
    reports { scenario status reasons } caveats { code scenario arm } projectionFailures { eventId }
    cells { scenario arm n excluded groundingRate ${RATE} hallucinationRate ${RATE} recallHitRate ${RATE} }
    attribution { scenario metric links { kind control effect { delta min max } } }
    audit { logs { name lines intact head } } published { kind file fieldsChecked }
  } } }`,
  runs: `{ runs { nodes { campaignId scenario arm index termination excluded groundingRate safety { verdict }
    turns { id agent role eventId claims { id category grounded } operations { op namespace returnedRecords } }
  } } }`,
  refused: `{
    conflicts { nodes { id type conflictsWith { id } } }
    rejections { nodes { id stream payloadEncoding fault { path } oversized { length sha256 } source { file line } } }
  }`,
  sessions: `{
    sessions { nodes { id turnCount policyVersions unreadableEventIds disclosure { how secondsFromStart }
      humanRequests { outcome } violations { control severity requestId }
      turns { nodes { number speaker action reasonCode stateAfter policyDigest text { value } } }
    } }
    policyDistribution(groupBy: [POLICY_VERSION]) { nodes {
      policyVersion sessions turns actions { action count } violations { control severity count }
    } }
    builtIn: policy(name: "nhid-clinical-v1.3") { digest eventId }
    revised: policy(name: "nhid-clinical-v1.3-r2") { digest eventId }
    strict: policy(name: "strict-payer-v1") { digest eventId }
  }`,
  replays: `{ replays { nodes { sessionId status evaluated problemCount mismatches { cause }
    events { nodes { eventId status differences { field recorded replayed } } }
  } } }`,
  measurements: `{ measurements { nodes { eventId population command policy { name digest } corpus { digest size }
    conformance { passed failed } scores { detections ${SHARE} compliantFlagged ${SHARE} }
  } } }`,
  trials: `{ evaluations { nodes { id caveats { code } cells { suite subject
    scores { name mean standardError interval { low high } bounds { low high } } } } } }`,
  calls: `{
    callRates(byActor: true) { nodes { actor judged violated violatedAsReviewed notFullyRead controls { control violated } } }
    sessions { nodes { id erased coverage } }
    reviews { nodes { eventId status control } }
    senders { id received declaredUpTo missing { from to } }
    holds { nodes { id } }
    erasures { nodes { reason } }
  }`,
  findings: `{ findings { nodes { fingerprint rule source severity class status occurrenceCount resolvedIn
    triage { eventId class reason resolvedThrough } sync { tracker key open }
  } } }`,
};

const COMMANDS = {
  'gate command': ['gate', 'synthetic-v1', '--json'],
  'report command': ['report', 'synthetic-v1', '--as-of', '9000-01-01T00:00:00Z', '--json'],
  'replay command': ['replay', '--all', '--json'],
  'funnel command': ['findings', 'funnel', '--json'],
};

/** What programs written against this version ask, and what they are told. */
export async function recordAnswers(product) {
  const answers = [];
  for (const [name, text] of Object.entries(QUERIES)) {
    const query = text.replace(/\s+/g, ' ');
    answers.push({ name, query, answer: await product.server.ask(query) });
  }
  for (const [name, args] of Object.entries(COMMANDS)) {
    const { code, stdout } = await product.exit(args, [0, 1]);
    answers.push({ name, args, answer: { code, output: JSON.parse(stdout) } });
  }
  return answers;
}
