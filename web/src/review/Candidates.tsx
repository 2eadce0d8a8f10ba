import { useCallback } from "preact/hooks";
import type { Insight } from "../engine/types";
import { capital, percent, turnOf } from "../ui/format";
import { chancesText } from "./MoveNotes";
import { type LineChart, type Palette, PERCENT_TICKS, Plot } from "./Plot";

interface Props {
  insight: Insight;
  ratings: number[];
  played?: string;
  onPlay: (uci: string) => void;
}

const seriesColour = (index: number) => `series-${index % 8}`;

/** The moves that people consider in a position, at this rating and across all. */
export function Candidates({ insight, ratings, played, onPlay }: Props) {
  const describe = useCallback(
    (palette: Palette): LineChart => ({
      data: {
        labels: ratings,
        datasets: insight.candidates.map(({ uci, san, by_rating }, index) => ({
          label: san,
          data: by_rating,
          borderColor: palette(seriesColour(index)),
          backgroundColor: palette(seriesColour(index)),
          borderWidth: uci === played ? 3.5 : 1.8,
          pointRadius: 0,
          cubicInterpolationMode: "monotone",
        })),
      },
      options: {
        interaction: { mode: "index", intersect: false },
        scales: {
          x: { grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 6 } },
          y: { min: 0, ticks: { ...PERCENT_TICKS, maxTicksLimit: 5 } },
        },
        plugins: {
          tooltip: {
            callbacks: {
              title: ([item]) => `Rated ${item?.label}`,
              label: (item) => `${item.dataset.label}: ${percent(item.parsed.y ?? 0)}`,
            },
          },
        },
      },
    }),
    [insight, ratings, played],
  );
  if (insight.candidates.length === 0) return null;
  const rows = insight.candidates.map((each) => ({ ...each, chances: chancesText(each) }));
  return (
    <>
      <table class="candidates">
        <thead>
          <tr>
            <th>Move</th>
            <th>Played at {insight.elo}</th>
            <th>{capital(turnOf(insight.fen))}’s chances</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ uci, san, p, chances }, index) => (
            <tr key={uci} style={{ "--key": `var(--${seriesColour(index)})` }}>
              <th>
                <button class="link" onClick={() => onPlay(uci)}>
                  {san}
                </button>
                {index === 0 && <span class="tag best">best</span>}
                {index > 0 && uci === insight.findable && (
                  <span class="tag findable">findable</span>
                )}
                {uci === played && <span class="tag">played</span>}
              </th>
              <td class="share" style={{ "--share": p }}>
                {percent(p)}
              </td>
              <td>{chances}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <h3>Who plays what, by Lichess rating</h3>
      <Plot label="How often each move is played, by rating" kind="by-rating" describe={describe} />
    </>
  );
}
