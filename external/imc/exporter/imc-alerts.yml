# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Prometheus's alert rules for "imc metrics". The name of the scrape job must start with "imc".
groups:
  - name: imc
    rules:
      - alert: ImcNodeDown
        expr: up{job=~"imc.*"} == 0 or imc_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: '{{ or $labels.node $labels.instance }} does not answer'
          description: The machine or its imc is down, or a token or key is wrong.

      - alert: ImcMicrocodeStopped
        expr: imc_missing_series{cause="microcode-stopped"}
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: 'The nest microcode of chip {{ $labels.chip }} of {{ or $labels.node $labels.instance }} has stopped'
          description: Its memory traffic is not counted. Run imc status there.

      - alert: ImcNoNest
        expr: imc_missing_series{cause="no-nest"}
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: 'Chip {{ $labels.chip }} of {{ or $labels.node $labels.instance }} has no nest counters'
          description: Its microcode may not have started. Run imc status there.

      # What else a machine lacks, and a core that is offline, raise no alert.
      - alert: ImcCountersNotAvailable
        expr: sum without (chip, cause) (imc_missing_series{cause="fault"})
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: '{{ or $labels.node $labels.instance }} cannot give {{ $value }} of its series'
          description: The series imc_not_available gives the reasons.

      - alert: ImcCountersInterrupted
        expr: sum without (chip, cause) (imc_missing_series{cause=~"in-use|interrupted"})
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: '{{ or $labels.node $labels.instance }} has lacked counts for an hour'
          description: A program such as imc record or perf may be keeping the cores.

      - alert: ImcTimestampsWrong
        expr: abs(imc_reading_timestamp_seconds - timestamp(imc_reading_timestamp_seconds)) > 30
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: 'The counts of {{ $labels.instance }} are dated over 30 s from their scrape'
          description: Its clock differs from that of Prometheus, or a reading hangs.

      - alert: ImcTextFileOld
        expr: time() - node_textfile_mtime_seconds{file=~"(.*/)?imc[^/]*[.]prom"} > 600
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.file }} on {{ $labels.instance }} is over ten minutes old'
          description: Its writer has stopped, and node_exporter still serves its last counts.
