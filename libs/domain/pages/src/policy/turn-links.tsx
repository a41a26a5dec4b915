import { createContext, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { joined } from '../trials/shared.js';

export interface TurnPlaces {
  anchorOf: (turn: number) => string;
  addressOf: (turn: number) => string;
}

/** For a call whose turns are all in this document. `prefix` sets it apart from the other calls there. */
export const turnsInDocument = (prefix = ''): TurnPlaces => ({
  anchorOf: (turn) => `${prefix}turn-${turn}`,
  addressOf: (turn) => `#${prefix}turn-${turn}`,
});

export const Turns = createContext(turnsInDocument());

export function TurnLinks({ numbers, noun = 'turn' }: { numbers: number[]; noun?: string }): VNode {
  const { addressOf } = useContext(Turns);
  if (numbers.length === 1) return <a href={addressOf(numbers[0] ?? 1)}>{`${noun} ${numbers.join()}`}</a>;
  return (
    <>
      {noun}s{' '}
      {joined(
        numbers.map((number) => (
          <a href={addressOf(number)} aria-label={`turn ${number}`}>
            {number}
          </a>
        )),
      )}
    </>
  );
}
