import { useLayoutEffect, useRef } from "preact/hooks";
import type { Judgement, Step } from "../engine/types";
import { GLYPHS, numberOf, plyOf } from "../ui/format";
import { useKeys } from "../ui/hooks";
import { Icon } from "../ui/Icon";

interface Props {
  start: string;
  moves: (Step & { judgement?: Judgement | null })[];
  /** How many of the moves are on the board. */
  at: number;
  onGo: (at: number) => void;
}

export function MoveList({ start, moves, at, onGo }: Props) {
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = list.current;
    const current = element?.querySelectorAll("button")[Math.max(at - 1, 0)];
    if (!element || !current || at < 0) return undefined;
    const centre = () => {
      element.scrollTop = current.offsetTop - element.clientHeight / 2 + 14;
      element.scrollLeft = current.offsetLeft - element.clientWidth / 2;
    };
    centre();
    // What appears beside the list makes it smaller.
    const sizes = new ResizeObserver(centre);
    sizes.observe(element);
    return () => sizes.disconnect();
  }, [at, moves.length]);
  const first = plyOf(start);
  return (
    <div class="moves" ref={list}>
      {moves.flatMap(({ san, judgement }, index) => {
        const ply = first + index;
        return [
          (ply % 2 === 0 || index === 0) && <span key={`n${ply}`}>{Math.floor(ply / 2) + 1}</span>,
          <button
            key={ply}
            class={`${ply % 2 ? "second" : "first"} ${judgement ?? ""}`}
            aria-current={index + 1 === at || undefined}
            tabIndex={-1}
            onClick={() => onGo(index + 1)}
          >
            {san + (judgement ? GLYPHS[judgement] : "")}
          </button>,
        ];
      })}
    </div>
  );
}

/** Moves in a row, as in a sentence. */
export function Variation({ start, moves, at, onGo }: Props) {
  const first = plyOf(start);
  return (
    <span class="variation">
      {moves.map(({ san }, index) => (
        <button
          key={first + index}
          aria-current={index + 1 === at || undefined}
          onClick={() => onGo(index + 1)}
        >
          {((first + index) % 2 === 0 || index === 0) && `${numberOf(first + index)} `}
          {san}
        </button>
      ))}
    </span>
  );
}

interface StepperProps {
  at: number;
  length: number;
  onGo: (at: number) => void;
  onFlip: () => void;
}

export function Stepper({ at, length, onGo, onFlip }: StepperProps) {
  const steps = [
    ["first", "First position", "Home", 0],
    ["back", "Previous move", "ArrowLeft", Math.max(at - 1, 0)],
    ["next", "Next move", "ArrowRight", Math.min(at + 1, length)],
    ["last", "Last position", "End", length],
  ] as const;
  useKeys({
    f: onFlip,
    ...Object.fromEntries(steps.map(([, , key, to]) => [key, () => onGo(to)])),
  });
  return (
    <div class="stepper">
      <button class="quiet" aria-label="Flip the board" title="Flip the board (f)" onClick={onFlip}>
        <Icon name="flip" />
      </button>
      {steps.map(([icon, label, , to]) => (
        <button
          key={icon}
          class="quiet"
          aria-label={label}
          title={label}
          aria-disabled={to === at}
          onClick={() => onGo(to)}
        >
          <Icon name={icon} />
        </button>
      ))}
    </div>
  );
}
