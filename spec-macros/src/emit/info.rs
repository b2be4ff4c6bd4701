//! The spec's names and source positions, as the runtime's static data.

use proc_macro2::{Span, TokenStream};
use syn::ext::IdentExt;

use super::Emitter;
use crate::ast::{Parameter, PropertyKind};
use crate::lower::tree::{Arm, Node};
use crate::lower::{Condition, PropertyCode};
use crate::parse::attributes::doc_text;
use crate::resolve::types::is_named;
use crate::tokens::{line, other_file, start, text};

impl Emitter<'_> {
    pub(super) fn info(self) -> TokenStream {
        let spec = self.spec;
        let part =
            |process: Option<usize>| match process.map(|process| spec.globals.len() + process) {
                Some(part) => code!(__rt::Some(#part)),
                None => code!(__rt::None),
            };
        let constants = spec
            .constants
            .iter()
            .filter(|constant| !constant.derived)
            .map(|constant| {
                let name = constant.name.unraw().to_string();
                let ty = text(&constant.ty);
                let doc = doc_text(&constant.attributes.docs);
                code!(__rt::ConstantInfo { name: #name, type_name: #ty, doc: #doc })
            });
        let parts = spec
            .globals
            .iter()
            .map(|v| &v.name)
            .chain(spec.processes.iter().map(|p| &p.name));
        let parts = parts.map(|name| name.unraw().to_string());
        let steps = self.graph.steps.iter().map(|step| {
            let part = part(step.process);
            let name = &step.label.name;
            let line = line(step.label.span);
            let idle = step.has_idle_fairness(spec);
            let passes_time = self.step_fields(step).iter().any(|it| is_named(&it.ty, "Lapse"));
            let is_constant = self.has_constant_choices(step);
            code!(__rt::StepInfo {
                part: #part, name: #name, line: #line, has_idle_fairness: #idle, passes_time: #passes_time,
                has_constant_choices: #is_constant,
            })
        });
        let properties = spec.properties.iter().zip(&self.program.properties).map(|(property, lowered)| {
            let uses_old = matches!(lowered, PropertyCode::Condition(it) if self.analysis[*it].uses_old);
            let kind = match property.kind {
                PropertyKind::Invariant => code!(Invariant),
                PropertyKind::Reachable => code!(Reachable),
                PropertyKind::Transition => code!(Transition),
                PropertyKind::Temporal => code!(Temporal),
                PropertyKind::Constraint if uses_old => code!(StepConstraint),
                PropertyKind::Constraint => code!(Constraint),
            };
            let name = property.name.unraw().to_string();
            let line = line(property.name.span());
            let has_conjuncts = matches!(lowered, PropertyCode::Condition(it) if self.writer.in_property(*it).has_conjuncts());
            code!(__rt::PropertyInfo { has_conjuncts: #has_conjuncts, name: #name, kind: __rt::PropertyKind::#kind, line: #line })
        });
        let fairness = self.graph.fairness.iter().map(|Condition { process, name, strong, kinds, each }| {
            let part = part(*process);
            code!(__rt::FairnessInfo { part: #part, name: #name, strong: #strong, kinds: &[#(#kinds),*], each: &[#(#each),*] })
        });
        let initially = spec.initially.iter().map(|it| {
            let (name, line) = (it.name.unraw().to_string(), line(it.name.span()));
            code!((#name, #line))
        });
        let arms =
            (self.program.tree.arms.iter()).map(|Arm { line, text, .. }| code!((#line, #text)));
        let watches = spec.watches.iter().map(|it| it.name.unraw().to_string());
        let uses_taken = (self.program.tree.nodes().iter()).any(|it| matches!(it, Node::Taken(_)));
        let names_steps = uses_taken || self.graph.fairness.iter().any(|it| !it.each.is_empty());
        let extended = self.extended_sources();
        let name = spec.name.unraw().to_string();
        let doc = doc_text(&spec.attributes);
        let globals = spec.globals.len();
        let variables = self.variable_infos();
        let digest = spec.digest;
        let file = quote::quote_spanned!(spec.name.span()=> ::core::file!());
        let source = self.source().unwrap_or_default();
        let source_line = line(spec.body);
        code!(const INFO: &'static __rt::SpecInfo = &__rt::SpecInfo {
            name: #name,
            doc: #doc,
            file: #file,
            source: #source,
            source_line: #source_line,
            digest: #digest,
            constants: &[#(#constants),*],
            parts: &[#(#parts),*],
            globals: #globals,
            variables: #variables,
            steps: &[#(#steps),*],
            arms: &[#(#arms),*],
            properties: &[#(#properties),*],
            fairness: &[#(#fairness),*],
            names_steps: #names_steps,
            initially: &[#(#initially),*],
            watches: &[#(#watches),*],
            extended: &[#(#extended),*],
        };)
    }

    pub(super) fn signatures(self) -> TokenStream {
        let parameter = |parameter: &Parameter| {
            let Parameter { ty, sampled, .. } = parameter;
            let name = parameter.name.unraw().to_string();
            // This is spelt as the derive spells it, so that a type that isn't a value is one error.
            let repr = quote::quote_spanned!(start(ty)=> <#ty as __rt::Repr>);
            code!(__rt::Parameter { name: #name, ty: #repr::REFLECTED_TYPE, is_sampled: #sampled })
        };
        let signatures = self.graph.steps.iter().map(|step| {
            let variant = step.variant.unraw().to_string();
            let has_id = step.process.is_some_and(|it| self.spec.has_instances(it));
            let parameters = self.step_fields(step).into_iter().map(parameter);
            code!(__rt::Signature { variant: #variant, has_id: #has_id, parameters: &[#(#parameters),*] })
        });
        code!(
            #[inline]
            fn step_signatures() -> &'static [__rt::Signature] { const { &[#(#signatures),*] } }
        )
    }

    /// The module's body as it was written. It is captured here, since the file may have changed
    /// or be missing by the time that a report is shown.
    fn source(self) -> Option<String> {
        let file = self.spec.body.file();
        let labels = self.graph.steps.iter().map(|step| step.label.span);
        let properties = self.spec.properties.iter().map(|it| it.name.span());
        // Where another macro has put the spec together, a line number may be of another file.
        let is_placed = |span: Span| span.file() == file || other_file(span).is_some();
        let is_of_one_file = labels.chain(properties).all(is_placed);
        let text = self.spec.body.source_text()?;
        (is_of_one_file && text.starts_with('{')).then_some(text)
    }
}
