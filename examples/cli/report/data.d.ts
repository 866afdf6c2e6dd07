// What report_data.cpp writes. Times are Unix seconds, and shares are fractions.

interface Waits {
  mean_wait_s: number;
  p95_wait_s: number;
  p99_wait_s: number;
}

type WastePart = "part_used_waste" | "empty_waste" | "boot_waste" | "drain_waste" | "standby_waste";

interface Figures extends Waits, Record<WastePart | "waste", number | null> {
  share_saved: number | null;
  waits: "shorter" | "comparable" | "longer";
  wait_s: number;
  paid_cpu_hours: number;
  cost: number | null;
  jobs: number;
  peak_hosts: number;
  drains: number;
  drains_open: number;
  drain_p75_s: number;
  drain_p99_s: number;
}

interface Point {
  wait_s: number;
  /** Money where there are prices, and otherwise waste. */
  expense: number | null;
  settings: string;
}

interface Curve {
  policy: string;
  placement: string;
  chosen: Point;
  points: Point[];
}

type HostState = "booting" | "busy" | "empty" | "draining" | "stopped";

type Span = [
  host: number,
  row: number,
  state: HostState,
  next: HostState | "gone",
  from: number,
  until: number,
  reason: string,
];

interface Overruns {
  name: string;
  repository: string;
  workflow: string;
  runs: number;
  median_s: number;
  longest_s: number;
  late_runs: number;
  late_by_s: number;
}

type Series = "running" | "waiting" | "paid" | "baseline_paid";

interface Report {
  version: string;
  synthetic: boolean;
  policy: string;
  placement: string;
  tuned: boolean;
  priced: boolean;
  from: number;
  until: number;
  target_s: number;
  wait_name: string;
  headline: string;
  amounts: string;
  cautions: string[];
  placement_verdict: string;
  assumptions: string[];
  saving: {
    stand_in: boolean;
    baseline: Figures;
    contender: Figures;
    steered?: Figures;
    retuned?: Figures;
    matched?: Figures & { target_wait_s: number };
    observed?: Waits;
  };
  baseline_point: Point;
  baseline_tried: Point[];
  curves: Curve[];
  usage: { step_s: number } & Record<Series, number[]>;
  timeline: { from: number; rows: number; most_hosts: number; spans: Span[] };
  causes: { why: string; count: number; reopened: number; total_s: number }[];
  /** Each count includes those before it. */
  drains: { under_s: number | null; count: number }[];
  overruns: { jobs: number; worst: Overruns[] };
  config: { toml: string; owner_is_ours: boolean; limit_is_ours: boolean };
  gitlab_toml?: string;
}
