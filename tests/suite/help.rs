//! What the command says about itself.

use std::process::Command;

fn output(args: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_windrule")).args(args).output().unwrap();
    assert!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn verbs() -> Vec<String> {
    let help = output(&["--help"]);
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next());
    let verbs: Vec<_> = names.filter(|&name| name != "help").map(String::from).collect();
    assert!(verbs.contains(&"render".into()), "{help}");
    verbs
}

#[test]
fn each_verb_has_examples_whose_flags_exist() {
    for verb in verbs() {
        let help = output(&[&verb, "--help"]);
        let (usage, examples) = help.split_once("\nExample").expect(&verb);
        assert!(examples.contains(&format!("windrule {verb}")), "{help}");
        for flag in examples.split([' ', '\n', '=']).filter(|word| word.starts_with("--")) {
            assert!(usage.contains(flag), "{verb} has no {flag}");
        }
    }
}

#[test]
fn completions_know_every_verb() {
    let verbs = verbs();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = output(&["completions", shell]);
        let mut words = verbs.iter().map(String::as_str).chain(["catmull-clark"]);
        assert!(words.all(|word| script.contains(word)), "{shell}");
    }
}
