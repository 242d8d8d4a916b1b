import { commit, project } from "../project/history";
import icon from "../style/icon.svg";
import { COMMANDS, isTextShown } from "./commands";
import { Button } from "./controls";

export function Header() {
  const rename = (name: string) =>
    commit({ name: name.trim() || "scene", origin: "typing" }, "name");
  return (
    <header>
      <h1>
        <img src={icon} alt="" /> Muster <span>studio</span>
      </h1>
      <Button command={COMMANDS.examples} />
      <Button command={COMMANDS.empty} />
      <Button command={COMMANDS.open} />
      <Button command={COMMANDS.save} />
      <hr />
      <Button command={COMMANDS.undo} />
      <Button command={COMMANDS.redo} />
      <input
        class="title"
        aria-label="The scene's name"
        title="The scene's name"
        value={project.value.name}
        onChange={(event) => rename(event.currentTarget.value)}
      />
      <Button command={COMMANDS.text} class={isTextShown.value ? "on" : ""} />
      <Button command={COMMANDS.help} />
      <Button command={COMMANDS.export} class="primary" />
    </header>
  );
}
