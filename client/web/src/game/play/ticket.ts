// A ticket that a login page has put in the address, as `#ticket=…`. A browser sends a fragment to no server.

export interface Ticket {
  credential: string;
  /** What it says, if it is a JSON Web Token. Only the shard judges whether that is true. */
  character: string | undefined;
  archetype: string | undefined;
}

function claim(token: string, name: string): string | undefined {
  try {
    const base64 = (token.split(".")[1] ?? "").replaceAll("-", "+").replaceAll("_", "/");
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    const value = (JSON.parse(new TextDecoder().decode(bytes)) as Record<string, unknown>)[name];
    return typeof value === "string" ? value : undefined;
  } catch {
    return undefined;
  }
}

/** It leaves the address bar, so that it is not bookmarked or passed on. */
export function takeTicketFromAddress(): Ticket | undefined {
  const credential = new URLSearchParams(location.hash.slice(1)).get("ticket");
  if (!credential) return undefined;

  history.replaceState(null, "", location.pathname + location.search);
  return { credential, character: claim(credential, "sub"), archetype: claim(credential, "archetype") };
}
