//! Names that the expansion might have wanted for itself.

/// Declares a type for each name, which hides whatever else has that name.
macro_rules! hide {
    ($($name:ident)*) => { $(#[allow(dead_code, non_camel_case_types)] struct $name {})* };
}

hide!(Option Result Default From Into Iterator Clone Copy Debug Sized Duration Outcome Hooks Machine Run Chart);
hide!(bool str usize u8 u32 u64 f32 core std fsm_runtime);

/// Declares a unit struct for each name, which a pattern or a variable of that name would then mean.
macro_rules! hide_values {
    ($($name:ident)*) => { $(#[allow(dead_code)] struct $name;)* };
}

hide_values!(Some None Ok Err Moved Stayed Leaf Group);

/// Declares a macro for each name, which fails if the expansion calls it.
macro_rules! hide_macros {
    ($($name:ident)*) => { $(#[allow(unused_macros)] macro_rules! $name { (never) => {}; })* };
}

hide_macros!(matches panic unreachable write concat stringify assert debug_assert);

/// A context whose name is a likely one for a type parameter.
pub struct H(pub i16);
/// A payload with another such name.
pub struct C(pub i16);

crate::runtime::fsm! {
    #[fsm(crate = crate::runtime, typestate, revert, goto)]
    pub machine Prelude(hooks: &mut H) {
        events { Some(C), None, Ok, Error, Event, Update }
        initial state Option { on Some(value) do hooks.0 += value.0 => Ok; }
        state Ok { on None => New; on Ok => Err; }
        state New { on Update => Update; }
        state Update { on Error => Error; after 1s => revert; }
        state Err { on Event => history State; }
        state State {
            on Ok => Option;
            initial state Error { on None => Unstarted; }
            state Unstarted { on None => Stopped; }
            state Stopped { on None => Poisoned; }
            state Poisoned { on None => Inactive; }
            state Inactive { on None => Root; }
            state Root { on None => None; }
            state None;
        }
    }

    #[fsm(crate = crate::runtime, typestate, error = ())]
    pub machine Locals<'e, 'a, H, C>(event: &mut i16, state: i16, dt: i16, context: &'e H, hooks: &'a C) {
        events { Go { from: i16, to: i16, r#type: i16 }, Echo(i16) }
        let queue: i16 = 1;
        let timer: i16;
        guard send(reason: i16) = reason > state;
        action update(outcome: i16) { *event += outcome + dt }
        action new { *event += *queue + *timer }
        action r#loop { *event *= 2 }
        initial state Start {
            let state_: i16 = 0;
            let late: i16 = 2;
            defer Echo;
            on Go { from, to, r#type } if send(from) try rule = ::core::result::Result::<_, ()>::Ok(to)
                do update(from + rule + *late + *state_), new, r#loop, raise!(Echo(from)) => Type { r#type };
        }
        state Type {
            let r#type: i16;
            let timer_0: i16 = 0;
            let raised: i16 = 0;
            update(frame) { if frame.is_zero() { *raised += 1 } }
            on Echo(this) do *event += this + *r#type + *raised + *timer_0;
            after 1s => Start;
        }
    }

    #[fsm(crate = crate::runtime, typestate)]
    pub machine Fields {
        events { Go(i16) }
        initial state Fields { on Go(event) => Event { event, state: event + 1 }; }
        state Event { let event: i16; let state: i16; on Go(next) if next > *event + *state => Fields; }
    }

    #[fsm(crate = crate::runtime, typestate)]
    pub machine 괴물(체력: &mut i16) {
        events { 맞음 { 피해: i16 }, 회복 }
        guard 치명적(피해: i16) = 피해 >= *체력;
        action 다침(피해: i16) { *체력 -= 피해 }
        initial state 생존 {
            on 맞음 { 피해 } if 치명적(피해) => 죽음;
            initial state 순찰 { on 맞음 { 피해 } if !치명적(피해) do 다침(피해) => 기절 { 원인: 피해 }; }
            state 기절 { let 원인: i16; on 회복 => revert; }
        }
        final state 죽음;
    }
}

#[test]
fn states_and_events_take_the_names_of_the_prelude_and_of_methods() {
    let hooks = &mut H(0);
    let mut machine = Prelude::new(hooks);
    for event in [PreludeEvent::Some(C(2)), PreludeEvent::None, PreludeEvent::Update] {
        ::core::assert!(machine.send(hooks, event).is_ok());
    }
    ::core::assert_eq!((machine.state(), hooks.0), (PreludeState::Update, 2));
    ::core::assert_eq!("Err".parse::<PreludeState>().unwrap(), PreludeState::Err);
}

#[test]
fn a_users_variable_is_never_one_of_the_macros() {
    let mut total = 0;
    let mut machine = Locals::new(&mut total, 1, 100, &(), &(), 1000);
    let event = LocalsEvent::Go { from: 2, to: 3, r#type: 7 };
    ::core::assert!(machine.send(&mut total, 1, 100, &(), &(), event).is_ok());
    ::core::assert_eq!(total, (2 + 3 + 2 + 100 + 1001) * 2 + 2 + 7);
    ::core::assert_eq!(machine.as_type().unwrap().r#type, 7);
}

#[test]
fn fields_may_be_called_event_and_state() {
    let mut machine = Fields::new();
    ::core::assert!(machine.send(FieldsEvent::Go(1)).is_ok());
    ::core::assert_eq!(machine.as_event().unwrap().state, 2);
}

#[test]
fn every_name_may_be_korean() {
    let mut 체력 = 10;
    let mut 적 = 괴물::new(&mut 체력);
    ::core::assert!(적.send(&mut 체력, 괴물Event::맞음 { 피해: 3 }).is_ok());
    ::core::assert_eq!((적.state().name(), 적.as_기절().unwrap().원인, 체력), ("기절", 3, 7));
    ::core::assert!(적.is(괴물Group::생존));
}
