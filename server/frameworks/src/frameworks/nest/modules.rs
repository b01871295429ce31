//! A module and all that it imports, in the order in which Nest finds them.

use std::rc::Rc;

use agentsmap_code::flow;
use agentsmap_code::machine::{Argument, Lazy, Machine, Site, Text, Value};
use agentsmap_db::File;
use agentsmap_syntax::ExprKind;
use rustc_hash::FxHashMap;

use super::decorators::Decorated;
use super::doubts::Doubts;
use super::values::{
    ClassKey, Item, argument, file_of_class, items, key, lineage, package_of, path_of, quoted,
};
use crate::servers::join;

const MAX_MODULES: usize = 5000;

/// What the class of a module declares, or what a dynamic module adds to that.
pub(super) struct Module<'db> {
    pub class: Value<'db>,
    pub file: File,
    pub controllers: Argument<'db>,
    pub providers: Argument<'db>,
    imports: Argument<'db>,
    pub is_dynamic: bool,
    pub is_conditional: bool,
    /// No condition decides where it comes among the modules.
    pub has_sure_place: bool,
}

#[derive(Default)]
pub(super) struct Modules<'db> {
    pub all: Vec<Module<'db>>,
    /// The calls of `ConfigModule`, each with its name and whether it is conditional.
    pub configs: Vec<(String, Rc<Site<'db>>, bool)>,
    /// What `RouterModule` puts before the paths of a module. The last one holds.
    prefixes: Vec<(ClassKey, Text)>,
}

impl<'db> Modules<'db> {
    pub fn of(machine: &mut Machine<'db>, created: &Site<'db>, doubts: &mut Doubts) -> Self {
        let file = machine.file_of(created.call);
        let mut walk = Walk { found: Self::default(), classes: FxHashMap::default(), doubts };
        walk.import_all(machine, &created.arguments[..created.arguments.len().min(1)], file, false);
        walk.found
    }

    pub fn prefix_of(&self, module: &Value<'db>) -> Text {
        let found = self.prefixes.iter().rfind(|(it, _)| Some(*it) == key(module));
        found.map(|(_, prefix)| prefix.clone()).unwrap_or_default()
    }
}

struct Walk<'a, 'db> {
    found: Modules<'db>,
    /// The place of each class among the modules that were found.
    classes: FxHashMap<ClassKey, usize>,
    doubts: &'a mut Doubts,
}

impl<'db> Walk<'_, 'db> {
    fn import_all(
        &mut self,
        machine: &mut Machine<'db>,
        lists: &[Argument<'db>],
        file: File,
        is_conditional: bool,
    ) {
        for item in items(machine, lists) {
            let item = Item { is_conditional: item.is_conditional || is_conditional, ..item };
            let file = item.source.map_or(file, |it| machine.file_of(it));
            let has_room = self.found.all.len() < MAX_MODULES;
            if !has_room || machine.descend(|it| self.import(it, &item, file)).flatten().is_none() {
                let name = quoted(machine, item.source);
                self.doubts.add(file, format!("the module from {name} could not be followed"));
            }
        }
    }

    fn import(&mut self, machine: &mut Machine<'db>, item: &Item<'db>, file: File) -> Option<()> {
        match &item.value {
            Value::Class(..) => {
                self.add(machine, &item.value, &Value::Nothing, item.is_conditional)
            }
            Value::Object(_) => {
                let class = machine.get(&item.value, "module");
                self.add(machine, &class, &item.value, item.is_conditional)
            }
            Value::Foreign(_) => {
                self.import_from_package(machine, item, file);
                Some(())
            }
            _ => {
                let class = configurable(machine, item.source?)?;
                self.add(machine, &class, &Value::Nothing, item.is_conditional)
            }
        }
    }

    fn add(
        &mut self,
        machine: &mut Machine<'db>,
        class: &Value<'db>,
        dynamic: &Value<'db>,
        is_conditional: bool,
    ) -> Option<()> {
        let (class_key, file) = key(class).zip(file_of_class(machine, class))?;
        let mut entry = |machine: &mut Machine<'db>, metadata: &[Value<'db>], is_dynamic| {
            // A class inherits each list that it does not give itself.
            let mut list = |name| {
                let mut own = metadata.iter().map(|it| machine.member(it, name));
                own.find(|it| !matches!(it, Value::Nothing)).unwrap_or(Value::Nothing).into()
            };
            self.found.all.push(Module {
                class: class.clone(),
                file,
                controllers: list("controllers"),
                providers: list("providers"),
                imports: list("imports"),
                is_dynamic,
                is_conditional,
                has_sure_place: !is_conditional,
            });
            self.found.all.len() - 1
        };
        let mut added = Vec::new();
        let known = self.classes.get(&class_key).copied();
        if known.is_none() {
            let mut declared = Vec::new();
            for (class, frame) in lineage(machine, class).0 {
                let decorated = Decorated::read(machine, frame, &class.decorators);
                decorated.doubts.into_iter().for_each(|it| self.doubts.add(file, it));
                declared.extend(decorated.module);
            }
            added.push(entry(machine, &declared, false));
            self.classes.insert(class_key, added[0]);
        }
        if !matches!(dynamic, Value::Nothing) {
            added.push(entry(machine, std::slice::from_ref(dynamic), true));
        }
        if let Some(at) = known.filter(|at| self.found.all[*at].is_conditional && !is_conditional) {
            self.found.all[at].is_conditional = false;
            added.insert(0, at);
        }
        let imports: Vec<_> = added.iter().map(|at| self.found.all[*at].imports.clone()).collect();
        self.import_all(machine, &imports, file, is_conditional);
        Some(())
    }

    fn import_from_package(&mut self, machine: &mut Machine<'db>, item: &Item<'db>, file: File) {
        let Some((name, call)) = machine.foreign_call(&item.value) else { return };
        let (first, is_conditional) = (argument(machine, &call, 0), item.is_conditional);
        match path_of(machine, &item.value).as_str() {
            "forwardRef()" => {
                let module = machine.call(&first, Vec::new(), &[]);
                self.import_all(machine, &[module.into()], file, is_conditional);
            }
            "ConditionalModule.registerWhen()" => {
                self.import_all(machine, &[first.into()], file, true)
            }
            "RouterModule.register()" => {
                self.add_prefixes(machine, first, None, is_conditional, file)
            }
            _ if package_of(machine, &item.value) == "@nestjs/config" => {
                self.found.configs.push((name, call, is_conditional))
            }
            _ => self.read_options(machine, item, first, file),
        }
    }

    /// A package's module may import the modules that it is given, and serve the controllers.
    fn read_options(
        &mut self,
        machine: &mut Machine<'db>,
        item: &Item<'db>,
        options: Value<'db>,
        file: File,
    ) {
        let is_of_nest = package_of(machine, &item.value).starts_with("@nestjs/");
        for (name, value) in machine.properties(options).0 {
            if &*name == "imports" {
                self.import_all(machine, &[value.into()], file, item.is_conditional || !is_of_nest);
            } else if name.to_lowercase().contains("controller") {
                let module = quoted(machine, item.source);
                self.doubts.add(file, format!("what {module} does with `{name}` is not known"));
            }
        }
    }

    fn add_prefixes(
        &mut self,
        machine: &mut Machine<'db>,
        routes: Value<'db>,
        above: Option<&Text>,
        is_conditional: bool,
        file: File,
    ) {
        for route in items(machine, &[routes.into()]) {
            let is_conditional = is_conditional || route.is_conditional;
            let (module, prefix) = match (&route.value, above) {
                (Value::Class(..), Some(above)) => (route.value.clone(), Some(above.clone())),
                _ => {
                    let path = match machine.get(&route.value, "path") {
                        Value::Nothing => None,
                        path => Some(machine.text(path).unwrap_or_else(Text::unknown)),
                    };
                    // An entry without a path does not even pass on that of its parent.
                    let prefix = path.map(|it| join(above.unwrap_or(&Text::default()), &it));
                    let (children, own) =
                        (machine.get(&route.value, "children"), prefix.clone().unwrap_or_default());
                    if matches!(route.value, Value::Object(_)) {
                        machine.descend(|it| {
                            self.add_prefixes(it, children, Some(&own), is_conditional, file)
                        });
                    }
                    (machine.get(&route.value, "module"), prefix)
                }
            };
            let is_object = matches!(route.value, Value::Object(_));
            match (key(&module), prefix) {
                (Some(class), Some(prefix)) => {
                    let prefix = if is_conditional { Text::unknown() } else { prefix };
                    self.found.prefixes.push((class, prefix));
                }
                (Some(_), None) => {}
                _ if is_object && matches!(module, Value::Nothing | Value::Foreign(_)) => {}
                _ => self.doubts.add_for_all(file, "an entry of `RouterModule` is not understood"),
            }
        }
    }
}

/// The class in `Own.register(…)`, where `ConfigurableModuleBuilder` has made that method.
fn configurable<'db>(machine: &mut Machine<'db>, source: Lazy<'db>) -> Option<Value<'db>> {
    let written = machine.written_as(source);
    let ExprKind::Result(id) = written.expr.kind else { return None };
    let callee = &flow(machine.db, machine.file_of(written))[id].call().callee;
    let ExprKind::Member(object, method) = &callee.kind else { return None };
    let class = machine.evaluate(written.frame, object);
    let (declared, frame) = machine.class(&class)?;
    let base = machine.evaluate(frame, declared.extends.as_ref()?);
    let made = path_of(machine, &base);
    // The function that `setExtras` takes may add anything.
    let is_plain = made.starts_with("ConfigurableModuleBuilder()") && !made.contains("setExtras");
    (is_plain && declared.members.iter().all(|it| it.name != *method)).then_some(class)
}
