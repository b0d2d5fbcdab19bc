// The buttons, the slider, the keys, and the step in the URL.

const PLAY_MS = 600;
/** Browsers refuse to change the URL as often as a held key repeats. */
const URL_DELAY_MS = 100;

/**
 * Calls `show` with the step, now and whenever it changes.
 * @type {(last: number, show: (step: number) => void) => void}
 */
export function control(last, show) {
  const slider = /** @type {HTMLInputElement} */ (byId("position"));
  let [step, player, urlWriter] = [0, 0, 0];

  /** @type {(wanted: number) => void} */
  function go(wanted) {
    step = Math.min(Math.max(wanted, 0), last);
    slider.value = String(step);
    byId("counter").textContent = `step ${step} of ${last}`;
    show(step);
    clearTimeout(urlWriter);
    urlWriter = setTimeout(() => history.replaceState(null, "", `#step=${step}`), URL_DELAY_MS);
  }

  /** @type {(playing: boolean) => void} */
  function play(playing) {
    clearInterval(player);
    if (playing && step === last) go(0);
    player = playing ? setInterval(() => (step < last ? go(step + 1) : play(false)), PLAY_MS) : 0;
    byId("play").textContent = playing ? "Pause" : "Play";
  }

  /** @type {(wanted: number) => void} */
  function stopAt(wanted) {
    play(false);
    go(wanted);
  }

  const buttons = [
    { id: "first", key: "Home", press: () => stopAt(0) },
    { id: "back", key: "ArrowLeft", press: () => stopAt(step - 1) },
    { id: "play", key: " ", press: () => play(player === 0) },
    { id: "forward", key: "ArrowRight", press: () => stopAt(step + 1) },
    { id: "last", key: "End", press: () => stopAt(last) },
  ];
  for (const { id, press } of buttons) byId(id).onclick = press;
  document.onkeydown = (event) => {
    const button = buttons.find(({ key }) => key === event.key);
    if (!button || hasOwnMeaning(event)) return;
    event.preventDefault();
    button.press();
  };
  slider.max = String(last);
  slider.oninput = () => stopAt(slider.valueAsNumber);
  byId("counter").style.minWidth = `${`step ${last} of ${last}`.length}ch`;
  window.onhashchange = () => stopAt(stepInUrl());
  go(stepInUrl());
}

/**
 * Space presses a button that has the focus, and the keys scroll a box that has it.
 * @type {(event: KeyboardEvent) => boolean}
 */
function hasOwnMeaning({ key, altKey, ctrlKey, metaKey }) {
  const focused = document.activeElement;
  return altKey || ctrlKey || metaKey || Boolean(focused?.matches(key === " " ? "button" : ".box"));
}

function stepInUrl() {
  return Number(location.hash.match(/^#step=(\d+)$/)?.[1] ?? 0);
}

/** @type {(id: string) => HTMLElement} */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}
