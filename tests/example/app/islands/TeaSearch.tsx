import { useState } from "react";
import type { Tea } from "@/lib/teas.ts";

export default function TeaSearch() {
  const [matches, setMatches] = useState<Tea[]>([]);
  const search = async (query: string) => {
    const response = await fetch(`/api/teas?q=${encodeURIComponent(query)}`);
    setMatches(await response.json());
  };
  return (
    <search>
      <input aria-label="Find a tea" onChange={(event) => search(event.target.value)} />
      {matches.map(({ slug, name }) => (
        <a key={slug} href={`/teas/${slug}`}>
          {name}
        </a>
      ))}
    </search>
  );
}
