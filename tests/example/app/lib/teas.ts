import type { TeaKind } from "./schemas.ts";

export interface Tea {
  slug: string;
  name: string;
  kind: TeaKind;
  centsPer100g: number;
  steepSeconds: number;
  gramsInStock: number;
}

export const teas: Tea[] = [
  {
    slug: "assam",
    name: "Assam",
    kind: "black",
    centsPer100g: 650,
    steepSeconds: 240,
    gramsInStock: 4000,
  },
  {
    slug: "sencha",
    name: "Sencha",
    kind: "green",
    centsPer100g: 900,
    steepSeconds: 60,
    gramsInStock: 300,
  },
];

export const findTea = (slug?: string) => teas.find((tea) => tea.slug === slug);
