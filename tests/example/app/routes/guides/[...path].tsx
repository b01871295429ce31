import { Island } from "patties/render";
import SteepTimer from "@/islands/SteepTimer.tsx";

export default function Guide() {
  return (
    <main>
      <h1>Brewing</h1>
      <p>Warm the pot, use two grams a cup, and do not let the leaves sit.</p>
      <Island name="SteepTimer" props={{ seconds: 120, label: "Start brewing" }}>
        <SteepTimer seconds={120} label="Start brewing" />
      </Island>
    </main>
  );
}
