import { EXAMPLES, type Example, openExample } from "../project/examples";
import { corners, offset, xy } from "../scene/areas";
import { homeOf, ordersOf } from "../scene/groups";
import type { Group, Point, Scene } from "../scene/model";
import { landmarks, stops } from "../scene/plan";
import { read } from "../scene/toml";
import { dialog } from "./commands";

const INKS = ["#c8402b", "#1f6fb5", "#13876b", "#d9900a", "#8552a8"];
const MOST_DOTS_ABREAST = 8;
/** Its multiples spread evenly. */
const GOLDEN = 0.618034;

/** Roughly where a group stands at the start. */
function dots(group: Group): Point[] {
  if (Array.isArray(group.positions)) return group.positions;
  const [home, all, { circle, box } = {}] = [homeOf(group) ?? [], group.count ?? 1, group.area];
  const side = Math.min(Math.ceil(Math.sqrt(all)), MOST_DOTS_ABREAST);
  const [width, depth] = xy(box?.size ?? [0, 0].fill(1.2 * Math.sqrt(all)));
  return Array.from({ length: side * side }, (_, index) => {
    const share = (index + 0.5) / side ** 2;
    if (circle) return offset(home, [circle.radius * Math.sqrt(share), 0], 360 * GOLDEN * index);
    const [x, y] = box
      ? [(GOLDEN * index) % 1, share]
      : [(index % side) / side, Math.floor(index / side) / side];
    return offset(home, [width * (x - 0.5), depth * (y - 0.5)], box?.angle);
  });
}

/** The scene from above. */
function Plan({ text }: { text: string }) {
  const scene = read(text) as Scene;
  const all = [...landmarks(scene), ...(scene.group ?? []).flatMap(dots)].map(xy);
  const span = (axis: 0 | 1) =>
    [Math.min(...all.map((it) => it[axis])), Math.max(...all.map((it) => it[axis]))] as const;
  const [[west, east], [south, north]] = [span(0), span(1)];
  const ground =
    scene.ground?.outline ??
    corners({ box: { at: [0, 0], size: scene.ground?.size ?? [2000, 2000] } });
  const half = 0.58 * Math.max(east - west, 2 * (north - south), 12);
  const listed = (points: Point[]) => points.map((point) => xy(point).join()).join(" ");
  return (
    <svg viewBox="-1 -0.5 2 1" aria-hidden="true">
      <g
        transform={`scale(${1 / half} ${-1 / half}) translate(${-(west + east) / 2} ${-(south + north) / 2})`}
      >
        <polygon class="ground" points={listed(ground)} />
        {scene.obstacle?.map((obstacle, index) => (
          <polygon key={index} points={listed(corners(obstacle))} />
        ))}
        {scene.group?.map((group, index) => (
          <g key={group.name} style={{ color: INKS[index % INKS.length] }}>
            <polyline
              points={listed([
                homeOf(group) ?? [],
                ...ordersOf(scene, group.name).flatMap(({ order }) => stops(order)),
              ])}
            />
            <path
              d={dots(group)
                .map((dot) => `M${xy(dot)}h0`)
                .join("")}
            />
          </g>
        ))}
      </g>
    </svg>
  );
}

function Card({ example }: { example: Example }) {
  const open = () => {
    dialog.value = null;
    openExample(example);
  };
  return (
    <button type="button" onClick={open} title={example.story}>
      <Plan text={example.text} />
      <b>{example.name.replaceAll("_", " ")}</b>
      <span>{example.story}</span>
    </button>
  );
}

export function Gallery() {
  const first = ["nature", "formations", "film", "crowds"];
  const folders = new Set([...first, ...EXAMPLES.map(({ folder }) => folder)]);
  return [...folders].map((folder) => {
    const own = EXAMPLES.filter((example) => example.folder === folder);
    return (
      own.length > 0 && (
        <section key={folder}>
          <h3>{folder}</h3>
          <div class="cards">
            {own.map((example) => (
              <Card key={example.name} example={example} />
            ))}
          </div>
        </section>
      )
    );
  });
}
