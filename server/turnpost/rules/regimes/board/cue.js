// The loop's sound cue, synthesised, and its mute.

import { shelf } from "/static/js/shelf.js";

/** Each note is semitones above middle C, and a length in beats. */
const TUNES = {
  start_turn: [[7, 1], [12, 1], [16, 3]],
  victory: [[7, 1], [12, 1], [16, 1], [19, 2], [16, 1], [19, 5]],
  defeat: [[3, 3], [2, 3], [0, 3], [-5, 6]],
};
const MIDDLE_C = 261.63;
const BEAT_SECONDS = 0.14;

const muted = shelf("mute");

export const isMuted = () => muted.get() === true;
export const setMuted = (on) => muted.put(on);

export function playCue(cue) {
  // Before the first click a browser would hold the sound back, and play it at some later one.
  if (!cue || isMuted() || navigator.userActivation?.hasBeenActive === false) return;
  const audio = new AudioContext();
  let time = audio.currentTime + 0.05;
  let voice;
  for (const [semitones, beats] of TUNES[cue]) {
    const [end, volume] = [time + beats * BEAT_SECONDS, new GainNode(audio, { gain: 0 })];
    voice = new OscillatorNode(audio, { type: "triangle", frequency: MIDDLE_C * 2 ** (semitones / 12) });
    volume.gain.setValueAtTime(0, time).linearRampToValueAtTime(0.2, time + 0.02).exponentialRampToValueAtTime(0.001, end + 0.2);
    voice.connect(volume).connect(audio.destination);
    voice.start(time);
    voice.stop(end + 0.2);
    time = end;
  }
  voice.onended = () => audio.close();
}
