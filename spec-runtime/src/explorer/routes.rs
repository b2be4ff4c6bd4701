//! What each request does.

use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use oorandom::Rand64;

use super::Plan;
use super::address::{Address, AddressError, Fields, MAX_MOVES, Origin, move_name, read_move};
use super::http::{Request, Response};
use super::search::{Base, Goal, Search, Status};
use super::session::{Path, PathError, Session, copy_of, update, within};
use super::survey::Surveyor;
use crate::Behaviour;
use crate::control::Limits;
use crate::drive::replay::in_spec;
use crate::machine::Spec;
use crate::model::info::{PropertyKind, SpecInfo};
use crate::render::explorer::{self, Frame, Scene, SearchStatus};
use crate::render::test_source;
use crate::saved::constants;
use crate::walk::WalkPlan;

/// How long a request waits for a search before it shows its progress.
const GLANCE: Duration = Duration::from_millis(300);

/// Random steps stop after this long, however few have been taken.
const WALKING_TIME: Duration = Duration::from_secs(5);

#[derive(Debug, thiserror::Error)]
enum Mistake {
    #[error(transparent)]
    Address(#[from] AddressError),
    #[error(transparent)]
    Path(#[from] PathError),
    #[error("{0}")]
    Other(String),
}

pub(super) struct Site {
    session: Session,
    surveyor: Surveyor,
    /// The last search that was begun.
    search: Mutex<Option<Arc<Search>>>,
}

impl Site {
    pub(super) fn new(plan: Plan) -> Self {
        Self {
            session: Session::new(plan),
            surveyor: Surveyor::default(),
            search: Mutex::default(),
        }
    }

    fn info(&self) -> &'static SpecInfo {
        self.session.plan.spec.info
    }

    fn base(&self) -> &Spec {
        self.session.plan.base()
    }

    pub(super) fn answer(&self, request: &Request) -> Response {
        let fields = Fields(&request.fields);
        let address = Address::read(self.info(), fields).map(|it| self.without_defaults(it));
        let known = address.as_ref().ok().cloned().unwrap_or_default();
        let answered = address.map_err(Mistake::from).and_then(|address| {
            match (request.is_post, request.path.as_str()) {
                (false, "/") if request.fields.is_empty() => self.home(),
                (false, "/") => self.show(&address, fields),
                (false, "/go") => self.go(&address, fields),
                (false, "/save") => self.save(&address, fields.text("as") == Some("test")),
                (true, "/search") => self.begin_search(address, fields.text("goal")),
                (false, "/search") => Ok(self.watch_search()),
                (true, "/cancel") => {
                    copy_of(&self.search)
                        .iter()
                        .for_each(|it| it.cancel.cancel());
                    Ok(Response::Redirect("/search".to_owned()))
                }
                (true, "/quit") => Ok(Response::Farewell(explorer::notice(
                    &self.frame(self.base(), &known),
                    "The explorer has stopped.",
                    false,
                ))),
                _ => Ok(Response::Refusal(
                    "404 Not Found",
                    "The explorer has no such page.".to_owned(),
                )),
            }
        });
        answered.unwrap_or_else(|mistake| {
            Response::Page(explorer::notice(
                &self.frame(self.base(), &known),
                &mistake.to_string(),
                true,
            ))
        })
    }

    /// The form for constants sends them all, and some types can't be set from text.
    fn without_defaults(&self, mut address: Address) -> Address {
        let given = constants(&self.base().constants.to_datum());
        let is_default = |name: &str, value: &str| {
            given.get(name).map(ToString::to_string).as_deref() == Some(value.trim())
        };
        address
            .settings
            .retain(|(name, value)| !is_default(name, value));
        address
    }

    fn redirect(&self, address: &Address) -> Response {
        Response::Redirect(address.link(self.info()))
    }

    fn frame<'a>(&'a self, spec: &'a Spec, address: &'a Address) -> Frame<'a> {
        let only_settings = Address {
            settings: address.settings.clone(),
            ..Address::default()
        };
        Frame {
            spec,
            settings: &address.settings,
            fields: address.fields(self.info()),
            restart: format!("{}&from=0", only_settings.link(self.info())),
            opened: self
                .session
                .plan
                .opened
                .as_ref()
                .map(|it| it.verdict.as_str()),
        }
    }

    fn home(&self) -> Result<Response, Mistake> {
        match &self.session.plan.opened {
            Some(opened) => Ok(self.redirect(&opened.address())),
            None => self.show(&Address::default(), Fields(&[])),
        }
    }

    fn path(&self, address: &Address) -> Result<Path, Mistake> {
        Ok(self
            .session
            .follow(address.origin.unwrap_or(Origin::Start(0)), address)?)
    }

    fn show(&self, address: &Address, fields: Fields<'_>) -> Result<Response, Mistake> {
        let stage = self.session.stage(address)?;
        if address.origin.is_none() && stage.starts.len() > 1 {
            let first = fields.number("from")?.unwrap_or(0);
            let frame = self.frame(&stage.machine.spec, address);
            return Ok(Response::Page(explorer::starts(
                &frame,
                &stage.starts,
                first,
            )));
        }
        let path = self.path(address)?;
        let opened = self.session.plan.opened.as_ref();
        let opened = match path.address.origin {
            Some(Origin::Opened(steps)) => opened.map(|it| (it, steps)),
            _ => None,
        };
        let is_at_end = |all: usize, steps| steps == all && path.steps() == all;
        let scene = Scene {
            frame: self.frame(&stage.machine.spec, &path.address),
            trace: &path.trace,
            survey: self.surveyor.survey(&path),
            places: opened.map_or(&[], |(it, steps)| &it.places[..steps.min(it.places.len())]),
            log: opened
                .filter(|(it, steps)| is_at_end(it.trace.transitions.len(), *steps))
                .and_then(|(it, _)| it.log.as_ref()),
            remark: path.broken_off.as_deref(),
            name_move: &|it| move_name(self.info(), it),
        };
        Ok(Response::Page(explorer::state(&scene)))
    }

    /// Leads on to the address that a button asks for.
    fn go(&self, address: &Address, fields: Fields<'_>) -> Result<Response, Mistake> {
        if let (Some(line), Some(opened)) = (fields.number("line")?, &self.session.plan.opened) {
            return Ok(self.redirect(&opened.at_line(line)));
        }
        if address.origin.is_none() {
            return Ok(Response::Redirect(self.frame(self.base(), address).restart));
        }
        let path = self.path(address)?;
        let mut next = path.address.cut_to(path.steps());
        if let Some(name) = fields.text("take") {
            next.moves.push(read_move(self.info(), name)?);
        } else if let Some(count) = fields.number("random")? {
            self.wander(&path, count, &mut next);
        } else {
            next = path.address;
        }
        match next.moves.len() <= MAX_MOVES {
            true => Ok(self.redirect(&next)),
            false => Err(AddressError::TooLong.into()),
        }
    }

    /// Adds random moves that change the state. It stops early at one that breaks a property.
    fn wander(&self, path: &Path, count: usize, address: &mut Address) {
        let (machine, start) = (&path.stage.machine, Instant::now());
        let mut random = Rand64::new(WalkPlan::default().seed.into());
        let mut state = path.trace.state(path.steps()).clone();
        for _ in (0..count.min(MAX_MOVES - address.moves.len()))
            .take_while(|_| start.elapsed() < WALKING_TIME)
        {
            let each = (0..self.info().steps.len())
                .map(|kind| self.surveyor.prospects(machine, &state, kind));
            let mut open = Vec::from_iter(
                each.flat_map(|it| it.open)
                    .filter(|(_, it)| it.target != state),
            );
            if open.is_empty() {
                return;
            }
            let (taken, transition) =
                open.swap_remove(random.rand_range(0..open.len() as u64) as usize);
            address.moves.push(taken);
            let judged = within(WALKING_TIME, || {
                machine.judge_safety(Some(&state), &transition.target)
            });
            if !matches!(judged, Ok(None)) {
                return;
            }
            state = transition.target;
        }
    }

    fn save(&self, address: &Address, as_test: bool) -> Result<Response, Mistake> {
        let path = self.path(address)?;
        let (spec, survey) = (&path.stage.machine.spec, self.surveyor.survey(&path));
        let behaviour = Behaviour::of_trace(spec, &survey.trace, survey.violations.first());
        let name = self.info().name;
        if !as_test {
            return Ok(Response::Download(
                format!("{name}.json"),
                behaviour.to_string(),
            ));
        }
        let replayed = in_spec(spec.clone(), &behaviour, &Limits::default());
        let test =
            test_source(&replayed).map(|it| Response::Download(format!("{name}_test.rs"), it));
        test.ok_or_else(|| {
            Mistake::Other(format!("this path makes no test: {}", replayed.headline()))
        })
    }

    /// The goal is `everything`, the name of a `reachable` after a `*`, or else a violation from here.
    fn begin_search(&self, address: Address, goal: Option<&str>) -> Result<Response, Mistake> {
        let base = match address.origin.filter(|_| goal != Some("everything")) {
            Some(_) => {
                let path = self.path(&address)?;
                let state = Some(path.trace.state(path.steps()).clone());
                Base {
                    address: path.address.cut_to(path.steps()),
                    stage: path.stage,
                    state,
                }
            }
            None => {
                let address = Address {
                    settings: address.settings.clone(),
                    ..Address::default()
                };
                Base {
                    stage: self.session.stage(&address)?,
                    address,
                    state: None,
                }
            }
        };
        let goal =
            match goal.and_then(|it| it.strip_prefix('*')) {
                None => Goal::Violation,
                Some(name) => {
                    let mut all = self.info().properties.iter();
                    let index =
                        all.position(|it| it.name == name && it.kind == PropertyKind::Reachable);
                    Goal::Reachable(index.ok_or_else(|| {
                        Mistake::Other(format!("no `reachable` is named {name:?}"))
                    })?)
                }
            };
        let search = Arc::new(Search::start(address, base, goal, self.session.plan.code));
        if let Some(earlier) = update(&self.search, |kept| kept.replace(search)) {
            earlier.cancel.cancel();
        }
        Ok(Response::Redirect("/search".to_owned()))
    }

    fn watch_search(&self) -> Response {
        let Some(search) = copy_of(&self.search) else {
            return Response::Redirect("/".to_owned());
        };
        let start = Instant::now();
        while matches!(search.status(), Status::Running(_)) && start.elapsed() < GLANCE {
            thread::sleep(GLANCE / 30);
        }
        let status = match search.status() {
            Status::Found(address) => return self.redirect(&address),
            Status::Running(progress) => SearchStatus::Running(progress),
            Status::Ended(status) => status,
        };
        let stage = self.session.stage(&search.from);
        let spec = stage.as_ref().map_or(self.base(), |it| &it.machine.spec);
        let back = search.from.link(self.info());
        Response::Page(explorer::search(
            &self.frame(spec, &search.from),
            &status,
            &back,
        ))
    }
}
