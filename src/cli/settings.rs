//! Makes a flag and a variable of each setting, from its schema. A flag beats a variable, which
//! beats the TOML file.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::Context;
use clap::{Arg, ArgAction, ArgMatches, value_parser};
use serde_json::{Map, Value};

use crate::protocol::forgive;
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
        Some(path) => {
            let named = || path.display().to_string();
            let text = fs::read_to_string(path).with_context(named)?;
            // As settings first, for an error that points at its line.
            toml::from_str::<Settings>(&text).with_context(named)?;
            toml::from_str(&text)?
        }
        None => Map::new(),
    };
    for setting in SETTINGS.iter() {
        values.extend(setting.given(matches)?);
    }
    Ok(serde_json::from_value(values.into())?)
}

impl Setting {
    fn is_list(&self) -> bool {
        self.schema["type"] == "array"
    }

    fn flag(&'static self) -> Arg {
        let help = self.schema["description"].as_str().unwrap_or_default().replace('\n', " ");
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
