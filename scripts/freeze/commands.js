const valueOf = (option) => (option.required ? 'required' : option.optional ? 'optional' : 'none');

/** A program's command and all those below it, with their arguments and flags. */
export function commandsOf(command, above = []) {
  const path = [...above, command.name()];
  const own = {
    command: path.join(' '),
    arguments: command.registeredArguments.map((argument) => ({
      name: argument.name(),
      required: argument.required,
      variadic: argument.variadic,
    })),
    flags: command.options.map((option) => ({
      names: [option.long, option.short].filter(Boolean),
      value: valueOf(option),
      required: option.mandatory,
      choices: option.argChoices,
    })),
  };
  return [own, ...command.commands.flatMap((below) => commandsOf(below, path))];
}
