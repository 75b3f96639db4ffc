export const SHELLS = ["bash", "zsh", "fish"] as const;
type Shell = (typeof SHELLS)[number];

/** A word with its help, or one of `:file`, `:folder`, `:goal` and `:text`. */
export type Offer = [word: string, help?: string];

/**
 * The keys are `words VERB` for the commands that may follow, `flags VERB`, and `value VERB X`, where X is a flag, a
 * place among the command's own words, or `more` for any place. With no VERB they are about `pawl` itself.
 */
type Table = ReadonlyMap<string, readonly Offer[]>;

function posixQuoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

function fishQuoted(text: string): string {
  return `'${text.replace(/['\\]/g, "\\$&")}'`;
}

/** Each list of offers, once, with all the keys that have it. */
function casesOf(table: Table, quoted: (text: string) => string, withHelp: boolean): [string, string[]][] {
  const cases = new Map<string, string[]>();
  for (const [key, offers] of table) {
    const list = offers.map(([word, help]) => quoted(help && withHelp ? `${word}\t${help}` : word)).join(" ");
    cases.set(list, [...(cases.get(list) ?? []), quoted(key)]);
  }
  return [...cases];
}

/** Bash and zsh share this. `_pawl_offers CURRENT WORD…` fills the caller's `offers`. */
function posixCore(table: Table, withHelp: boolean): string {
  const cases = casesOf(table, posixQuoted, withHelp).map(
    ([list, keys]) => `    ${keys.join("|")}) offers=(${list}) ;;`,
  );
  return `_pawl_find() {
  case $1 in
${cases.join("\n")}
    *) offers=(); return 1 ;;
  esac
}

_pawl_value() {
  _pawl_find "value $1 $2" || _pawl_find "value  $2"
}

_pawl_offers() {
  local current=$1 verb= flag= ended= place=0 word
  shift
  for word in "$@"; do
    if [[ -n $flag ]]; then flag=
    elif [[ -z $ended && $word == -- ]]; then ended=1
    elif [[ -z $ended && $word == -* ]]; then _pawl_value "$verb" "$word" && flag=$word
    elif [[ -z $verb && $word == help ]]; then :
    elif [[ $place == 0 ]] && _pawl_find "flags \${verb:+$verb }$word"; then verb=\${verb:+$verb }$word
    else place=$((place + 1))
    fi
  done
  if [[ -n $flag ]]; then _pawl_value "$verb" "$flag"
  elif [[ -z $ended && $current == -* ]]; then _pawl_find "flags $verb"
  else
    { [[ $place == 0 ]] && _pawl_find "words $verb"; } || _pawl_find "value $verb $place" || _pawl_find "value $verb more"
  fi
}`;
}

function bash(table: Table): string {
  return `# Completion for pawl. In ~/.bashrc: eval "$(pawl completion bash)"
${posixCore(table, false)}

_pawl() {
  local offers words=() current=$2 word i
  # Bash splits --flag=value and a:b into three words each.
  for ((i = 1; i < COMP_CWORD; i++)); do
    word=\${COMP_WORDS[i]}
    if [[ $word == = && \${COMP_WORDS[i - 1]} == --* ]]; then continue; fi
    if [[ $word == [=:] && $i -gt 1 ]]; then i=$((i + 1)); else words+=("$word"); fi
  done
  _pawl_offers "$current" \${words[@]+"\${words[@]}"}
  COMPREPLY=()
  case \${offers[0]-} in
    :file | :folder)
      [[ \${offers[0]} == :file ]] && word=-f || word=-d
      compopt -o filenames 2>/dev/null
      while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen "$word" -- "$current")
      return ;;
    :goal) offers=($(command pawl completion bash --goals 2>/dev/null)) ;;
    :text) return ;;
  esac
  for word in \${offers[@]+"\${offers[@]}"}; do
    if [[ $word == "$current"* ]]; then COMPREPLY+=("$word"); fi
  done
}

complete -F _pawl pawl`;
}

function zsh(table: Table): string {
  return `#compdef pawl
# Completion for pawl. In ~/.zshrc, after compinit: eval "$(pawl completion zsh)"
${posixCore(table, true)}

_pawl() {
  local -a offers before
  before=("\${(@Q)words[2,CURRENT-1]}")
  if [[ $PREFIX == --*=* ]]; then
    before+=("\${PREFIX%%=*}")
    compset -P 1 '*='
  fi
  _pawl_offers "$PREFIX" "\${before[@]}"
  case $offers[1] in
    :file) _files ;;
    :folder) _files -/ ;;
    :goal) compadd -- \${(f)"$(command pawl completion zsh --goals 2>/dev/null)"} ;;
    :text | '') return 1 ;;
    *) offers=("\${(@)offers/$'\\t'/:}"); _describe pawl offers ;;
  esac
}

if [[ $zsh_eval_context[-1] == loadautofunc ]]; then _pawl "$@"; else compdef _pawl pawl; fi`;
}

function fish(table: Table): string {
  const cases = casesOf(table, fishQuoted, true).map(
    ([list, keys]) => `    case ${keys.join(" ")}\n      printf '%s\\n' ${list}`,
  );
  return `# Completion for pawl. Save it as ~/.config/fish/completions/pawl.fish
function __pawl_find
  switch $argv[1]
${cases.join("\n")}
    case '*'
      return 1
  end
end

function __pawl_value
  __pawl_find "value $argv[1] $argv[2]"; or __pawl_find "value  $argv[2]"
end

function __pawl_offers
  set -l current $argv[1]
  set -l verb; set -l flag; set -l ended; set -l place 0
  for word in $argv[3..-1]
    if test -n "$flag"; set flag
    else if test -z "$ended"; and string match -q -- -- $word; set ended 1
    else if test -z "$ended"; and string match -q -- '-*' $word; __pawl_value "$verb" $word >/dev/null; and set flag $word
    else if test -z "$verb"; and string match -q -- help $word
    else if test $place = 0; and __pawl_find (string join -- ' ' flags $verb $word) >/dev/null; set -a verb $word
    else; set place (math $place + 1)
    end
  end
  if test -n "$flag"; __pawl_value "$verb" $flag
  else if test -z "$ended"; and string match -q -- '-*' $current; __pawl_find "flags $verb"
  else
    test $place = 0; and __pawl_find "words $verb"; or __pawl_find "value $verb $place"; or __pawl_find "value $verb more"
  end
end

function __pawl_complete
  set -l current (commandline -ct)
  set -l joined (string match -r -- '^(--[^=]+)=(.*)' "$current")
  set -q joined[1]; and set current $joined[3]
  set -l offers (__pawl_offers "$current" (commandline -opc) $joined[2])
  switch "$offers[1]"
    case :file; set offers (__fish_complete_path "$current")
    case :folder; set offers (__fish_complete_directories "$current")
    case :goal; set offers (command pawl completion fish --goals 2>/dev/null)
    case :text; return
  end
  set -q joined[1]; and set offers $joined[2]=$offers
  string join -- \\n $offers
end

complete -c pawl -e
complete -c pawl -f -a '(__pawl_complete)'`;
}

export function completionScript(shell: Shell, table: Table): string {
  return { bash, zsh, fish }[shell](table);
}
