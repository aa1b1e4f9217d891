import { Fold } from "./fold.tsx";

interface Props {
  title: string;
  series: string[];
  /** One value for each series, stacked. */
  bars: { label: string; values: number[] }[];
  format(value: number): string;
}

const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
const MOST_LABELS = 10;

export function BarChart({ title, series, bars, format }: Props) {
  const top = Math.max(...bars.map(({ values }) => sum(values))) || 1;
  const labelEvery = Math.ceil(bars.length / MOST_LABELS);
  return (
    <figure className="chart card stack">
      <figcaption>
        <b>{title}</b>
        {series.map((name, at) => (
          <span key={name} className="muted small">
            <i data-series={at} /> {name}
          </span>
        ))}
      </figcaption>
      <div className="plot" role="img" aria-label={`${title}. The table below has the figures.`}>
        <div className="axis">
          {[1, 0.5, 0].map((share) => (
            <span key={share}>{format(top * share)}</span>
          ))}
        </div>
        {bars.map(({ label, values }, index) => (
          <div key={label} className="bar" title={`${label}: ${values.map(format).join(" + ")}`}>
            {series.map((name, at) => (
              <i key={name} data-series={at} style={{ height: `${(100 * (values[at] ?? 0)) / top}%` }} />
            ))}
            {index % labelEvery === 0 && <span>{label}</span>}
          </div>
        ))}
      </div>
      <Fold className="small" summary="Figures">
        <table>
          <thead>
            <tr>
              <th>Turn</th>
              {series.map((name) => (
                <th key={name}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {bars.map(({ label, values }) => (
              <tr key={label}>
                <td>{label}</td>
                {series.map((name, at) => (
                  <td key={name}>{values[at]?.toLocaleString(undefined, { maximumFractionDigits: 6 })}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Fold>
    </figure>
  );
}
