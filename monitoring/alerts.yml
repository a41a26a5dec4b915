# Prometheus alert rules. They expect every process to be scraped as the job "probative".
# What to do about each: docs/operations.md#alerts
groups:
  - name: probative
    rules:
      - alert: ProbativeDown
        expr: up{job="probative"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} cannot be scraped.'
      - alert: ProbativeStoreUnreadable
        expr: >-
          up{job="probative"} == 1
          unless on (job, instance) (probative_lag_events and on (job, instance) probative_read_model_stuck)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} cannot read PostgreSQL or Kafka.'
      - alert: ProbativeLedgerHalted
        expr: max by (job) (probative_ledger_halted) == 1
        labels: { severity: critical }
        annotations:
          summary: 'The ledger has lost signed events, and takes no writes.'
      - alert: ProbativeRequestsFailing
        expr: >-
          sum by (job) (rate(probative_http_requests_total{status=~"5..", route!="/readyz"}[5m]))
          / sum by (job) (rate(probative_http_requests_total{route!~"/readyz|/healthz|/metrics"}[5m])) > 0.05
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: 'Over 5% of requests fail.'
      - alert: ProbativeProjectorsBehind
        # A backlog that is large and not shrinking, or one of any size that stands still.
        expr: >-
          max by (job, shard) (
            (probative_lag_events > 1000 and delta(probative_lag_events[5m]) >= 0)
            or (probative_lag_events > 0 and changes(probative_lag_events[5m]) == 0))
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: 'Shard {{ $labels.shard }} is not catching up with Kafka.'
      - alert: ProbativeReadModelStuck
        expr: max by (job, model) (probative_read_model_stuck) == 1
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: 'A fault stalls the read model {{ $labels.model }}, so queries fail.'
      - alert: ProbativeReadModelBehind
        expr: min by (job, model) (probative_read_model_behind_events) > 20000
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'The read model {{ $labels.model }} is far behind, so queries time out.'
      - alert: ProbativeDecisionsSlow
        expr: >-
          histogram_quantile(0.95,
          sum by (job, le) (rate(probative_http_request_duration_seconds_bucket{route=~"/v1/decisions|/voice/process"}[5m]))) > 0.5
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: 'One live decision in twenty takes over half a second.'
      - alert: ProbativeWitnessBehind
        expr: min by (job, witness) (probative_witness_behind_seconds) > 900
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.witness }} has left events without a cosignature for 15 minutes.'
      - alert: ProbativeRecordsMissing
        expr: max by (job, sender) (probative_sender_missing_records) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: 'Records that {{ $labels.sender }} numbered have not arrived.'
      - alert: ProbativeNumbersReused
        expr: delta((max by (job, sender) (probative_sender_reused_numbers))[1h:1m]) > 0
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.sender }} used a number for two records.'
      - alert: ProbativeEvidenceRefused
        expr: >-
          sum by (job) (increase(probative_rejections_total[1h]))
          + sum by (job) (increase(probative_conflicts_total[1h])) > 0
        labels: { severity: warning }
        annotations:
          summary: 'Records were rejected, or contradict stored ones.'
      - alert: ProbativeWebhooksRefused
        expr: sum by (job, platform) (rate(probative_webhook_refusals_total[5m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'Posts from {{ $labels.platform }} keep failing their signature, so its calls may go unmonitored.'
