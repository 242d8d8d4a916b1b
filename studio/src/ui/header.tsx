import { commit, project } from "../project/history";
import icon from "../style/icon.svg";
import { COMMANDS, isTextShown } from "./commands";
import { Button, useDraft } from "./controls";

function NameField() {
  const rename = (name: string) => name.trim() && commit({ name: name.trim() });
  const label = "The scene's name";
  return (
    <input
      class="title"
      aria-label={label}
      title={label}
      {...useDraft(project.value.name, rename)}
    />
  );
}

export function Header() {
  return (
    <header>
      <h1>
        <img src={icon} alt="" /> Muster <span>studio</span>
      </h1>
      <Button command={COMMANDS.scenes} />
      <Button command={COMMANDS.examples} />
      <Button command={COMMANDS.empty} />
      <Button command={COMMANDS.open} />
      <Button command={COMMANDS.save} />
      <hr />
      <Button command={COMMANDS.undo} />
      <Button command={COMMANDS.redo} />
      <NameField />
      <Button command={COMMANDS.text} class={isTextShown.value ? "on" : ""} />
      <Button command={COMMANDS.help} />
      <Button command={COMMANDS.export} class="primary" />
    </header>
  );
}
