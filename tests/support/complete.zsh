# zsh complete.zsh FOLDER LINE...
# Prints what each LINE could go on with, by typing it and a tab at a zsh that has FOLDER in $fpath.
# An empty line follows the answers to each.
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=(${(q)1} \$fpath); autoload -U compinit; compinit -u -D"
zpty -w shell '
compadd() {
    if (( ${@[(I)-[OAD]]} )); then builtin compadd "$@"; return; fi
    local -a found
    builtin compadd -O found "$@"
    (( $#found )) && print -l "" "@="${^found}
    builtin compadd "$@"
}
offer() { zle complete-word; BUFFER=; print "\n@:end" }
zle -N offer; bindkey "^I" offer; unsetopt autolist automenu; print "@:"ready'
zpty -r shell screen '*@:ready*'
shift
for line; do
    zpty -w -n shell "$line"$'\t'
    zpty -r shell screen '*@:end*'
    for word in ${(u)${(M)${(f)screen//$'\r'}:#@=*}}; print -r -- ${word#@=}
    print
done
zpty -d shell
