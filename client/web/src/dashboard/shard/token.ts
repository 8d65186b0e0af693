// The admin token. It is kept for this tab alone, and goes nowhere but into the header of a request.
const KEY = "fray-admin-token";

let token = "";

/** A browser may be set to keep nothing. The token then lasts until the page is loaded again. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(sessionStorage);
  } catch {
    return;
  }
}

withStorage((storage) => (token = storage.getItem(KEY) ?? ""));

export function currentToken(): string {
  return token;
}

export function keepToken(given: string): void {
  token = given.trim();
  withStorage((storage) => {
    storage.setItem(KEY, token);
  });
}

/** Takes it from a link that ends in `#token=…`, and out of the address bar. */
export function takeTokenFromAddress(): void {
  const given = /^#token=([!-~]*)$/.exec(location.hash)?.[1];
  if (given === undefined) return;

  keepToken(given);
  history.replaceState(null, "", location.pathname + location.search);
}
