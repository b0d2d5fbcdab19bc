// Every choice is kept in the address, so that a view survives a reload and can be sent.

/** @type {(name: string) => string} */
function chosen(name) {
  return new URLSearchParams(location.search).get(name) ?? "";
}

/**
 * Calls `show` with a choice now, and whenever it changes. The empty choice is the default.
 * Returns the function that changes it.
 * @type {(name: string, show: (choice: string) => void) => (choice: string) => void}
 */
export function keep(name, show) {
  let shown = chosen(name);
  const update = () => {
    if (shown === chosen(name)) return;
    shown = chosen(name);
    show(shown);
  };
  show(shown);
  addEventListener("popstate", update);
  return (choice) => {
    const address = new URL(location.href);
    if (choice) address.searchParams.set(name, choice);
    else address.searchParams.delete(name);
    history.replaceState(null, "", address);
    update();
  };
}

/**
 * The same for a menu, whose first option is the default. So is a choice that it does not offer.
 * @type {(menu: HTMLSelectElement, show: () => void) => void}
 */
export function keepMenu(menu, show) {
  const choose = keep(menu.name, (choice) => {
    menu.value = choice;
    if (menu.selectedIndex < 0) menu.selectedIndex = 0;
    show();
  });
  // Otherwise a browser may restore an older choice over that of the address.
  menu.autocomplete = "off";
  menu.onchange = () => choose(menu.selectedIndex > 0 ? menu.value : "");
}
