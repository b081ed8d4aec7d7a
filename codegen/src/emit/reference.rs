//! The references of the protocol page and the web API's page, in Markdown.

use std::collections::BTreeSet;

use crate::model::{Field, Kind, Model, Operation, OperationKind, Route, Shape};

pub fn of_tools(model: &Model) -> String {
    let mut page = Page { model, blocks: Vec::new(), linked: BTreeSet::new() };
    let is_served = |toolset: &&str| model.endpoints.values().flatten().any(|set| set == toolset);
    for toolset in model.toolsets().into_iter().filter(is_served) {
        page.blocks.push(format!("## The `{toolset}` toolset"));
        page.blocks.push(tool_table(model, toolset));
        model.operations_of(toolset).for_each(|operation| page.operation(operation));
    }
    page.with_shared_types()
}

pub fn of_routes(model: &Model) -> String {
    let rows = model.routes().map(|(Operation { name, header, .. }, route)| {
        format!(
            "\n| `{}` | [{}](#{name}) | `{}` |",
            route.address,
            cell(&header.title),
            route.access
        )
    });
    let table = format!("| Route | Does | Who |\n|---|---|---|{}", rows.collect::<String>());
    let blocks = vec!["## Routes".to_owned(), table];
    let mut page = Page { model, blocks, linked: BTreeSet::new() };
    model.routes().for_each(|(operation, _)| page.operation(operation));
    page.with_shared_types()
}

pub fn tool_table(model: &Model, toolset: &str) -> String {
    let rows = model.tools().filter(|tool| tool.toolset == toolset).map(|tool| {
        let scope = tool.header.scope.as_deref().unwrap_or_default();
        format!("\n| `{}` | {} | `{scope}` |", tool.name, cell(&tool.header.title))
    });
    format!("| Tool | Does | Scope |\n|---|---|---|{}", rows.collect::<String>())
}

struct Page<'a> {
    model: &'a Model,
    blocks: Vec<String>,
    /// The types that the page links to, and so must describe.
    linked: BTreeSet<&'a str>,
}

impl<'a> Page<'a> {
    fn with_shared_types(mut self) -> String {
        self.blocks.push("## Shared types".to_owned());
        let mut written = BTreeSet::new();
        while let Some(name) = self.linked.difference(&written).next().copied() {
            written.insert(name);
            self.shared_type(name);
        }
        self.blocks.join("\n\n") + "\n"
    }

    fn operation(&mut self, operation: &'a Operation) {
        let Operation { name, header, input, output, .. } = operation;
        self.blocks.push(match operation.kind {
            OperationKind::Tool | OperationKind::Route => format!("### {name}"),
            OperationKind::Prompt => format!("### Prompt {name}"),
            OperationKind::Resource => {
                format!("### Resource `{}`", header.uri.as_ref().unwrap_or(name))
            }
        });
        self.blocks.push(match &header.route {
            Some(Route { address, file_mb, .. }) => {
                let limit = file_mb.map(|most| format!(" The file may have {most} MB."));
                format!("`{address}`. {}{}", header.description, limit.unwrap_or_default())
            }
            None => header.description.clone(),
        });
        for (label, names) in [("Own errors", &header.errors), ("Also called", &header.aliases)] {
            if !names.is_empty() {
                self.blocks.push(format!("{label}: {}.", quoted(names)));
            }
        }
        self.table("Argument", &self.model.fields(input), true);
        match output.name().filter(|name| self.model.types[*name].at != output.at) {
            Some(_) if output.is_download() => self.blocks.push("Returns the file.".to_owned()),
            Some(_) if self.model.fields(output).is_empty() => {}
            Some(_) => {
                let shared = self.type_of(output);
                self.blocks.push(format!("Returns {shared}."));
            }
            None => self.table("Result", &self.model.fields(output), false),
        }
        for example in &header.examples {
            let (input, output) = (&example.input, &example.output);
            self.blocks.push(format!("```text\n{input}\n→ {output}\n```"));
        }
    }

    fn shared_type(&mut self, name: &'a str) {
        self.blocks.push(format!("### {name}"));
        self.blocks.extend(self.model.types[name].description.clone());
        match self.model.values_of(name) {
            Some(values) => self.blocks.push(format!("One of {}.", quoted(values))),
            None => self.table("Field", &self.model.fields_of(name), false),
        }
    }

    fn table(&mut self, heading: &str, fields: &[&'a Field], is_input: bool) {
        if fields.is_empty() {
            return;
        }
        let mut table = format!("| {heading} | Type | Notes |\n|---|---|---|");
        for Field { name, required, shape } in fields {
            let mut notes = vec![self.model.describe(shape).unwrap_or_default().to_owned()];
            match (is_input, required, &shape.default) {
                (true, true, _) if !shape.nullable => notes.push("Required.".to_owned()),
                (true, _, Some(default)) => notes.push(format!("Default `{default}`.")),
                (false, false, None) => notes.push("May be absent.".to_owned()),
                _ => {}
            }
            notes.extend(
                shape.bounds.iter().map(|(keyword, bound)| format!("`{keyword}: {bound}`")),
            );
            let of_type = self.type_of(shape);
            table += &format!("\n| `{name}` | {of_type} | {} |", cell(notes.join(" ").trim()));
        }
        self.blocks.push(table);
    }

    fn type_of(&mut self, shape: &'a Shape) -> String {
        const MOST_VALUES_INLINE: usize = 6;
        let of_type = match &shape.kind {
            Kind::String => "string".to_owned(),
            Kind::Integer => "integer".to_owned(),
            Kind::Number => "number".to_owned(),
            Kind::Boolean => "boolean".to_owned(),
            Kind::Array(item) => format!("list of {}", self.type_of(item)),
            Kind::Map(value) => format!("map of {}", self.type_of(value)),
            Kind::Named(name) => match self.model.values_of(name) {
                Some(values) if values.len() <= MOST_VALUES_INLINE => quoted(values),
                _ => {
                    self.linked.insert(name);
                    format!("[{name}](#{})", name.to_lowercase())
                }
            },
        };
        if shape.nullable { format!("{of_type} or null") } else { of_type }
    }
}

fn quoted(names: &[String]) -> String {
    names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

fn cell(text: &str) -> String {
    text.replace('|', "\\|").replace('\n', " ")
}
