# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# For "promtool test rules".
rule_files: [../../../../external/imc/exporter/imc-alerts.yml]
tests:
  - name: a node that is down raises an alert, and one missed scrape does not
    interval: 1m
    input_series:
      - {series: 'up{job="imc",instance="dead"}', values: 1 0 0 0 1}
      - {series: 'up{job="imc",instance="blinks"}', values: 1 1 0 1 1}
      - {series: 'up{job="other",instance="foreign"}', values: 0x4}
      - {series: 'imc_up{instance="collector",node="far"}', values: 1 0 0 0 1}
      - {series: 'imc_up{instance="collector",node="blinks"}', values: 1 1 0 1 1}
    alert_rule_test:
      - eval_time: 2m
        alertname: ImcNodeDown
        exp_alerts:
          - exp_labels: {severity: critical, job: imc, instance: dead}
            exp_annotations:
              summary: dead does not answer
              description: The machine or its imc is down, or a token or key is wrong.
          - exp_labels: {severity: critical, instance: collector, node: far}
            exp_annotations:
              summary: far does not answer
              description: The machine or its imc is down, or a token or key is wrong.
      - {eval_time: 4m, alertname: ImcNodeDown}

  - name: a dead microcode names its chip and node
    interval: 1m
    input_series:
      - {series: 'imc_missing_series{instance="c",node="n",chip="1",cause="microcode-stopped"}', values: 2x9}
      - {series: 'imc_missing_series{instance="paused",chip="0",cause="microcode-stopped"}', values: 2 stale}
    alert_rule_test:
      - {eval_time: 1m, alertname: ImcMicrocodeStopped}
      - eval_time: 2m
        alertname: ImcMicrocodeStopped
        exp_alerts:
          - exp_labels: {severity: critical, instance: c, node: n, chip: 1, cause: microcode-stopped}
            exp_annotations:
              summary: The nest microcode of chip 1 of n has stopped
              description: Its memory traffic is not counted. Run imc status there.
      - {eval_time: 9m, alertname: ImcCountersNotAvailable}

  - name: a microcode that never started raises an alert
    interval: 1m
    input_series:
      - {series: 'imc_missing_series{instance="n",chip="1",cause="no-nest"}', values: 2x9}
    alert_rule_test:
      - eval_time: 5m
        alertname: ImcNoNest
        exp_alerts:
          - exp_labels: {severity: warning, instance: n, chip: 1, cause: no-nest}
            exp_annotations:
              summary: Chip 1 of n has no nest counters
              description: Its microcode may not have started. Run imc status there.

  - name: the faults of a node make one alert
    interval: 1m
    input_series:
      - {series: 'imc_missing_series{instance="n",chip="0",cause="fault"}', values: 3x9}
      - {series: 'imc_missing_series{instance="n",chip="1",cause="fault"}', values: 6x9}
    alert_rule_test:
      - {eval_time: 4m, alertname: ImcCountersNotAvailable}
      - eval_time: 5m
        alertname: ImcCountersNotAvailable
        exp_alerts:
          - exp_labels: {severity: warning, instance: n}
            exp_annotations:
              summary: n cannot give 9 of its series
              description: The series imc_not_available gives the reasons.

  - name: a short loan, an offline core and a metric that the machine lacks raise none
    interval: 1m
    input_series:
      - {series: 'imc_missing_series{instance="n",chip="0",cause="in-use"}', values: 66x30 stale}
      - {series: 'imc_missing_series{instance="n",chip="0",cause="offline"}', values: 3x90}
      - {series: 'imc_missing_series{instance="n",chip="0",cause="absent"}', values: 2x90}
    promql_expr_test:
      - {eval_time: 90m, expr: 'count_over_time(ALERTS{alertstate="firing"}[90m])'}

  - name: a loan of an hour raises one
    interval: 1m
    input_series:
      - {series: 'imc_missing_series{instance="n",chip="0",cause="in-use"}', values: 66x60}
    promql_expr_test:
      - eval_time: 1h
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples: [{labels: '{alertname="ImcCountersInterrupted"}', value: 1}]

  - name: a wrong clock, a reading that hangs and an abandoned text file raise one each
    interval: 1m
    input_series:
      - {series: 'imc_reading_timestamp_seconds{instance="right"}', values: 1+60x11}
      - {series: 'imc_reading_timestamp_seconds{instance="fast"}', values: 45+60x11}
      - {series: 'imc_reading_timestamp_seconds{instance="hangs"}', values: 0x11}
      - {series: 'node_textfile_mtime_seconds{instance="killed",file="/a/imc.prom"}', values: 0x11}
      - {series: 'node_textfile_mtime_seconds{instance="alive",file="/a/imc.prom"}', values: 0+60x11}
      - {series: 'node_textfile_mtime_seconds{instance="foreign",file="/a/apt.prom"}', values: 0x11}
    promql_expr_test:
      - eval_time: 11m
        expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        exp_samples:
          - {labels: '{alertname="ImcTimestampsWrong",instance="fast"}', value: 1}
          - {labels: '{alertname="ImcTimestampsWrong",instance="hangs"}', value: 1}
          - {labels: '{alertname="ImcTextFileOld",instance="killed"}', value: 1}

  - name: the manual's query gives no rate over a gap
    interval: 1m
    input_series:
      - {series: 'imc_instructions_total{chip="0",core="0"}', values: 0 60 120 stale 180 240}
      - {series: 'imc_instructions_total{chip="0",core="1"}', values: 0+60x5}
      - {series: 'imc_not_available{chip="0",core="0",metric="instructions",reason="lent"}', values: _ _ _ 1 stale}
    promql_expr_test:
      - eval_time: 5m
        expr: >
          rate(imc_instructions_total[5m]) unless ignoring (metric, reason)
          max_over_time(imc_not_available{metric="instructions"}[5m])
        exp_samples: [{labels: '{chip="0",core="1"}', value: 1}]
