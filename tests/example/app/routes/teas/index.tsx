import { Island } from "patties/render";
import TeaSearch from "@/islands/TeaSearch.tsx";
import { teas } from "@/lib/teas.ts";

export default function Teas() {
  return (
    <main>
      <Island name="TeaSearch">
        <TeaSearch />
      </Island>
      <ul>
        {teas.map(({ slug, name }) => (
          <li key={slug}>
            <a href={`/teas/${slug}`}>{name}</a>
          </li>
        ))}
      </ul>
    </main>
  );
}
