import { EXAMPLES, type Example, openExample } from "../project/examples";
import { dialog } from "./commands";
import { Thumbnail } from "./thumbnail";

function Card({ example }: { example: Example }) {
  const open = () => {
    dialog.value = null;
    openExample(example);
  };
  return (
    <button type="button" onClick={open} title={example.description}>
      <Thumbnail text={example.text} />
      <b>{example.name.replaceAll("_", " ")}</b>
      <span>{example.description}</span>
    </button>
  );
}

export function Gallery() {
  const firstFolders = ["nature", "formations", "film", "crowds"];
  const folders = new Set([...firstFolders, ...EXAMPLES.map(({ folder }) => folder)]);
  return [...folders].map((folder) => {
    const examples = EXAMPLES.filter((example) => example.folder === folder);
    return (
      examples.length > 0 && (
        <section key={folder}>
          <h3>{folder}</h3>
          <div class="cards">
            {examples.map((example) => (
              <Card key={example.name} example={example} />
            ))}
          </div>
        </section>
      )
    );
  });
}
