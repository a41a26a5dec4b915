# Where findings go. Point PROBATIVE_TRACKERS_FILE at a copy, and see the plan with `probative findings sync --dry-run`.
# docs/findings.md#issue-trackers describes every field. The addresses and projects here are invented.

trackers:
  github:
    kind: github
    # The name of an environment variable. A secret never stands in this file.
    secretEnv: GITHUB_TOKEN
  jira:
    kind: jira
    url: https://jira.example.com
    secretEnv: JIRA_API_TOKEN
    options:
      email: evidence@example.com
      issueType: Task
      # Needed only where the workflow leaves a choice. A sync then lists what may stand here.
      transitions: { fixed: Done, notPlanned: Cancelled }
      resolutions: { fixed: Done, notPlanned: Won't Do }
  forge:
    kind: gitea
    url: https://git.example.com
    secretEnv: GITEA_TOKEN
    timeoutMs: 5000
  alerts:
    kind: webhook
    url: https://hooks.example.com/probative
    secretEnv: ALERTS_WEBHOOK_SECRET

# A finding takes the first route that matches it. With none, it is not sent.
routes:
  # Defects of the harness belong to another repository.
  - name: harness
    match: { class: HARNESS_DEFECT }
    tracker: forge
    project: example/harness
    labels: [probative]

  - name: patch
    match: { class: CARRY_FORWARD_PATCH, release: synthetic-v1 }
    tracker: github
    project: example/product
    labels: [probative, bug]
    milestone: v1.0.1
    # Each issue becomes a sub-issue of this one, until it has GitHub's limit of 100.
    parent: 12
    # Findings last seen before this date get no issue.
    start: 2026-01-01
    maxNewPerDay: 10

  - name: backlog
    match: { class: [CARRY_FORWARD_NEXT_RELEASE, DOCUMENTATION_DEFECT] }
    tracker: jira
    project: QA

  # The worst are announced before anyone has looked. Triage then moves them to a route above.
  - name: untriaged
    match: { class: NEEDS_REVIEW, severity: HIGHEST }
    tracker: alerts

  # Each call with a critical violation is announced within seconds, whichever route its finding takes.
  - name: calls
    match: { rule: CRITICAL_VIOLATION }
    tracker: alerts
    announceCalls: true
