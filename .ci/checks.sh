# What .ci/run and .ci/release share: installing, running checks and counting their tests.
set -euo pipefail
cd "$(dirname "$0")/.."

# Asks the test scripts, which also look off the PATH.
finds() {
  node --input-type=module --eval "
    import { $1 } from './scripts/services/$2';
    process.exit($1() ? 0 : 1);"
}

# Installs with apt what the tests need and this machine lacks, and the packages given.
install_missing() {
  local tool missing=("$@") as_root=(env DEBIAN_FRONTEND=noninteractive)
  finds findPostgres postgres-install.js || missing+=(postgresql)
  finds findJava kafka-install.js || missing+=(default-jre-headless)
  finds findPgBouncer pgbouncer.js || missing+=(pgbouncer)
  command -v promtool >/dev/null || missing+=(prometheus)
  command -v mvn >/dev/null || missing+=(maven)
  for tool in kcat openssl jq zip unzip chromium; do command -v $tool >/dev/null || missing+=("$tool"); done
  [[ ${#missing[@]} -gt 0 ]] || return 0
  [[ $EUID -eq 0 ]] || as_root=(sudo --non-interactive "${as_root[@]}")
  if ! { "${as_root[@]}" apt-get update -qq && "${as_root[@]}" apt-get install -qq --no-install-recommends "${missing[@]}"; }; then
    echo "Could not install ${missing[*]}: that needs apt-get, and root or sudo. Install it yourself and run this again." >&2
    return 1
  fi
}

# Builds, then starts the calling script again beside one PostgreSQL and one Kafka, unless it already has them.
prepare() {
  install_missing "$@"
  npm run --silent build
  if [[ -z ${PROBATIVE_TEST_DATABASE_URL-} || -z ${PROBATIVE_TEST_KAFKA_BROKERS-} ]]; then
    exec node scripts/with-servers.js bash ".ci/$(basename "$0")"
  fi
  logs=$(mktemp -d)
  trap 'rm -rf "$logs"' EXIT
}

# Prints a check's output in one piece when it ends, since two may run at once. A failure does not stop the others.
check() {
  local log outcome=passed started=$SECONDS
  log=$(mktemp -p "$logs" --suffix .log)
  NO_COLOR=1 FORCE_COLOR=0 "$@" >"$log" 2>&1 || { outcome=failed && echo "FAILED: $*" >>"$logs/failed"; }
  { flock 9 && printf '\n==> %s: %s in %d s\n' "$*" $outcome $((SECONDS - started)) && cat "$log"; } 9>"$logs/lock"
}

# Names the checks that failed, and sums the counts that jest printed at the end of each run.
finish() {
  wait
  echo
  [[ ! -e $logs/failed ]] || cat "$logs/failed"
  awk '/^Tests: .* total$/ { for (i = 2; i < NF; i += 2) count[$(i + 1)] += $i }
    END { printf "tests: %d passed, %d failed\n", count["passed,"], count["failed,"]; exit !count["passed,"] }' "$logs"/*.log
  [[ ! -e $logs/failed ]]
}
