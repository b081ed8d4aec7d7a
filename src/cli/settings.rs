//! Makes a flag and a variable of each setting, from its schema. A flag beats a variable, which
//! beats the TOML file.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, anyhow};
use clap::{Arg, ArgAction, ArgMatches, value_parser};
use jobwire_protocol::forgive;
use serde_json::{Map, Value};

use crate::settings::Settings;

const CONFIG: &str = "config";
const HEADING: &str = "Settings (all are under --help)";
const COMMON: [&str; 2] = ["data_dir", "listen"];

struct Setting {
    key: String,
    flag: String,
    variable: String,
    schema: Value,
}

static SETTINGS: LazyLock<Vec<Setting>> = LazyLock::new(|| {
    let schema = schemars::schema_for!(Settings).to_value();
    let setting = |(key, schema): (&String, &Value)| Setting {
        key: key.clone(),
        flag: key.replace('_', "-"),
        variable: match key.as_str() {
            "database_url" => key.to_uppercase(),
            _ => format!("JOBWIRE_{}", key.to_uppercase()),
        },
        schema: schema.clone(),
    };
    schema["properties"].as_object().into_iter().flatten().map(setting).collect()
});

pub fn flags() -> impl Iterator<Item = Arg> {
    let file = Arg::new(CONFIG)
        .long(CONFIG)
        .env("JOBWIRE_CONFIG")
        .value_name("FILE")
        .value_parser(value_parser!(PathBuf))
        .help("A TOML file of settings, each named as its flag with _ for -");
    let flags = [file].into_iter().chain(SETTINGS.iter().map(Setting::flag));
    flags.map(|flag| flag.global(true).hide_env_values(true).help_heading(HEADING))
}

pub fn read(matches: &ArgMatches) -> anyhow::Result<Settings> {
    let mut values: Map<String, Value> = match matches.get_one::<PathBuf>(CONFIG) {
        Some(path) => read_file(path).with_context(|| path.display().to_string())?,
        None => Map::new(),
    };
    for setting in SETTINGS.iter() {
        values.extend(setting.given(matches)?);
    }
    Ok(serde_json::from_value(values.into())?)
}

fn read_file(path: &Path) -> anyhow::Result<Map<String, Value>> {
    let text = fs::read_to_string(path)?;
    // As settings first, for an error that knows its line. That may hold a secret, so is not shown.
    toml::from_str::<Settings>(&text).map_err(|error| {
        let before = &text[..error.span().map_or(0, |span| span.start)];
        anyhow!("line {}: {}", before.split('\n').count(), error.message())
    })?;
    Ok(toml::from_str(&text)?)
}

/// Names each variable that is a letter or two from a setting's, and so has no effect. Others may
/// not be ours: Kubernetes sets `JOBWIRE_PORT` for a service of that name.
pub fn misspelt_variables() -> impl Iterator<Item = String> {
    std::env::vars_os().filter_map(|(name, _)| {
        let name = name.into_string().ok()?;
        let key = name.strip_prefix("JOBWIRE_")?.to_lowercase();
        let distances =
            SETTINGS.iter().map(|known| (strsim::osa_distance(&key, &known.key), known));
        let (distance, meant) = distances.min_by_key(|(distance, _)| *distance)?;
        (distance <= 2 && name != meant.variable)
            .then(|| format!("{name} is not a setting. Did you mean {}?", meant.variable))
    })
}

impl Setting {
    fn is_list(&self) -> bool {
        self.schema["type"] == "array"
    }

    fn flag(&'static self) -> Arg {
        let mut help = self.schema["description"].as_str().unwrap_or_default().replace('\n', " ");
        match &self.schema["default"] {
            Value::Number(number) => help += &format!(" [default: {number}]"),
            Value::String(text) => help += &format!(" [default: {text}]"),
            _ => {}
        }
        let flag = Arg::new(self.key.as_str())
            .long(self.flag.as_str())
            .env(self.variable.as_str())
            .value_name("VALUE")
            .help(help)
            .hide_short_help(!COMMON.contains(&self.key.as_str()));
        if self.is_list() { flag.value_delimiter(',').action(ArgAction::Append) } else { flag }
    }

    /// An empty variable counts as unset.
    fn given(&self, matches: &ArgMatches) -> anyhow::Result<Map<String, Value>> {
        let given = matches.get_many::<String>(&self.key).into_iter().flatten();
        let given: Vec<&str> =
            given.map(|text| text.trim()).filter(|text| !text.is_empty()).collect();
        let mut value = match given[..] {
            [] => return Ok(Map::new()),
            [only] if !self.is_list() => only.into(),
            _ => given.into(),
        };
        forgive(&self.schema, &mut value);
        let alone = Map::from_iter([(self.key.clone(), value)]);
        serde_json::from_value::<Settings>(alone.clone().into())
            .with_context(|| format!("--{} or {}", self.flag, self.variable))?;
        Ok(alone)
    }
}
