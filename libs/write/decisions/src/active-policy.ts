import type { Config } from '#lib/platform/config';
import { ProbativeError, type LedgerEvent } from '#lib/domain/events';
import type { BodyLimits } from '#lib/write/intake';
import {
  BUILT_IN_POLICIES,
  builtInPolicy,
  DECISION,
  namedPolicy,
  type NamedPolicy,
  type StoredCall,
} from '#lib/domain/policy';
import { isTransient, type Ledger } from '#lib/write/ledger';

const BUILT_INS = BUILT_IN_POLICIES.map(namedPolicy);
const builtInNamed = (name?: string): NamedPolicy | undefined => BUILT_INS.find((policy) => policy.name === name);

/** Chooses the policy that new turns are decided under. */
export class ActivePolicy {
  constructor(
    private readonly config: Config,
    private readonly ledger: Ledger,
    private readonly registered: (name: string) => Promise<NamedPolicy>,
  ) {}

  /**
   * A built-in one needs no database, so evidence is still taken in while that is away. `sofar` is that of a session's
   * last turn: an upgrade must not change the built-in policy in the middle of a call.
   */
  async get(asked?: string | null, sofar?: string): Promise<NamedPolicy> {
    const name = asked ?? this.config.policy ?? builtInNamed(sofar)?.name ?? builtInPolicy.name;
    return builtInNamed(name) ?? this.registered(name);
  }

  /** While the database is away a call is taken for new, and `record` still drops the turns that it repeats exactly. */
  private async storedCalls(streams: string[]): Promise<Map<string, StoredCall>> {
    const calls = new Map<string, StoredCall>();
    const stands = ({ type, conflictsWith }: LedgerEvent): boolean => type === DECISION && conflictsWith === null;
    try {
      for (const [stream, events] of await this.ledger.readStreams(streams.map((stream) => ({ stream })))) {
        const decisions = events.filter(stands);
        const name = decisions[0]?.decision?.policyVersion;
        if (name !== undefined) calls.set(stream, { policy: await this.get(name), decisions });
      }
    } catch (error) {
      if (!isTransient(error) && !(error instanceof ProbativeError)) throw error;
    }
    return calls;
  }

  /**
   * For bulk input, where a policy is needed only if a finished call turns up.
   * An unknown name must not keep other evidence out, least of all the file that registers it.
   */
  async reading(asked?: string): Promise<BodyLimits> {
    const { recordBytes, requestBytes, jsonDepth, requestRejections } = this.config;
    const policy = await this.get(asked).then(
      (policy) => () => policy,
      (error: unknown) => {
        if (!(error instanceof ProbativeError)) throw error;
        return () => {
          throw error;
        };
      },
    );
    const storedCalls = this.storedCalls.bind(this);
    return { recordBytes, requestBytes, jsonDepth, maxRejections: requestRejections, policy, storedCalls };
  }
}
