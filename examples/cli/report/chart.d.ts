// The part of Chart.js 3 that the page uses. Debian's libjs-chart.js has no declarations.

interface ChartScale {
  min: number;
  max: number;
  width: number;
  ticks: { value: number }[];
  getPixelForValue(value: number): number;
  getValueForPixel(pixel: number): number;
}

interface ChartDataset {
  label: string;
  data: { x: number; y: number }[];
  [option: string]: unknown;
}

interface ChartTooltipItem<Raw> {
  dataset: ChartDataset;
  raw: Raw;
}

declare class Chart {
  static defaults: { font: { family: string }; [option: string]: unknown };
  static instances: Record<string, Chart>;
  constructor(
    canvas: HTMLElement,
    config: {
      type: "line" | "scatter";
      data: { datasets: ChartDataset[] };
      options: object;
      plugins?: { beforeDatasetsDraw(chart: Chart): void }[];
    },
  );
  canvas: HTMLCanvasElement;
  ctx: CanvasRenderingContext2D;
  chartArea: { left: number; right: number; top: number; bottom: number; height: number };
  scales: { x: ChartScale };
  data: { datasets: ChartDataset[] };
  options: { scales: Record<"x" | "y", { min?: number; max?: number }> };
  update(): void;
  draw(): void;
}
