// What comes before a map: a token, or the choice of a set.
import { type SetInfo, TOKEN } from "./api";

export function TokenForm({ onGiven }: { onGiven: () => void }) {
  const give = (event: Event) => {
    event.preventDefault();
    const token = String(new FormData(event.currentTarget as HTMLFormElement).get("token"));
    // What a header cannot carry is no token, and is refused as any wrong one is.
    sessionStorage.setItem(TOKEN, token.trim().replace(/[^!-~]/g, "?"));
    onGiven();
  };
  return (
    <main class="opening">
      <h1>polyseme</h1>
      <p>This explorer needs the token that it was started with.</p>
      <form onSubmit={give}>
        <label>
          Token <input name="token" type="password" required />
        </label>{" "}
        <button type="submit">Open</button>
      </form>
      {sessionStorage.getItem(TOKEN) && (
        <p role="alert" class="problem">
          That token was not accepted.
        </p>
      )}
    </main>
  );
}

export function Chooser({ sets, missed }: { sets: SetInfo[]; missed: boolean }) {
  return (
    <main class="opening">
      <h1>polyseme</h1>
      {missed && (
        <p role="alert" class="problem">
          This address names a set that is not open here.
        </p>
      )}
      <p>
        {sets.length
          ? "Choose the vectors to look at."
          : "The store has no vectors yet. Run a study, or polyseme embed, and reload this page."}
      </p>
      <table hidden={!sets.length}>
        <thead>
          <tr>
            <th>Set</th>
            <th>Model</th>
            <th>Uses</th>
            <th>Layers</th>
          </tr>
        </thead>
        <tbody>
          {sets.map((set) => (
            <tr key={set.name}>
              <td>
                <a href={`#set=${set.name}`}>{set.name}</a>
              </td>
              <td>{set.model}</td>
              <td>{set.n.toLocaleString("en")}</td>
              <td>{set.layers.length}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </main>
  );
}
