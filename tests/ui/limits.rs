use fsm_runtime::fsm;

// Each `x` doubles the items.
macro_rules! many {
    (Nodes [] $($items:tt)*) => { fsm! { tree Nodes { $($items)* } } };
    ($name:ident [] $($items:tt)*) => { fsm! { machine $name { $($items)* } } };
    ($name:ident [x $($more:tt)*] $($items:tt)*) => { many!($name [$($more)*] $($items)* $($items)*); };
}

many!(States [x x x x x x x x x x x x x x x] state A;);
many!(Rules [x x x x x x x x x x x x x x x x x] done;);
many!(Nodes [x x x x x x x x x x x x x x x] wait 1s;);
// rustc shows equal errors once.
many!(Errors [x x x x x x x] 42;);

fsm! {
    machine DeepStates {
        state S0 { state S1 { state S2 { state S3 { state S4 { state S5 { state S6 { state S7 {
        state S8 { state S9 { state S10 { state S11 { state S12 { state S13 { state S14 { state S15 {
        state S16 { state S17 { state S18 { state S19 { state S20 { state S21 { state S22 { state S23 {
        state S24 { state S25 { state S26 { state S27 { state S28 { state S29 { state S30 { state S31 {
        state S32 { state S33 { state S34 { state S35 { state S36 { state S37 { state S38 { state S39 {
        state S40 { state S41 { state S42 { state S43 { state S44 { state S45 { state S46 { state S47 {
        state S48 { state S49 { state S50 { state S51 { state S52 { state S53 { state S54 { state S55 {
        state S56 { state S57 { state S58 { state S59 { state S60 { state S61 { state S62 { state S63 {
        state TooDeep;
        }}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}
    }

    tree DeepNodes {
        invert { invert { invert { invert { invert { invert { invert { invert {
        invert { invert { invert { invert { invert { invert { invert { invert {
        invert { invert { invert { invert { invert { invert { invert { invert {
        invert { invert { invert { invert { invert { invert { invert { invert {
        invert { invert { invert { invert { invert { invert { invert { invert {
        invert { invert { invert { invert { invert { invert { invert { invert {
        invert { invert { invert { invert { invert { invert { invert { invert {
        invert { invert { invert { invert { invert { invert { invert { invert {
        wait 1s;
        }}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}
    }

    machine DeepGuard {
        state A {
            when ((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((
                (true)
            ))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))));
        }
    }

    machine DeepType {
        let value:
            &&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&&
            &u8;
        state A;
    }

    machine LongChain {
        guard g0 = g1; guard g1 = g2; guard g2 = g3; guard g3 = g4;
        guard g4 = g5; guard g5 = g6; guard g6 = g7; guard g7 = g8;
        guard g8 = g9; guard g9 = g10; guard g10 = g11; guard g11 = g12;
        guard g12 = g13; guard g13 = g14; guard g14 = g15; guard g15 = g16;
        guard g16 = g17; guard g17 = g18; guard g18 = g19; guard g19 = g20;
        guard g20 = g21; guard g21 = g22; guard g22 = g23; guard g23 = g24;
        guard g24 = g25; guard g25 = g26; guard g26 = g27; guard g27 = g28;
        guard g28 = g29; guard g29 = g30; guard g30 = g31; guard g31 = g32;
        guard g32 = g33; guard g33 = g34; guard g34 = g35; guard g35 = g36;
        guard g36 = g37; guard g37 = g38; guard g38 = g39; guard g39 = g40;
        guard g40 = g41; guard g41 = g42; guard g42 = g43; guard g43 = g44;
        guard g44 = g45; guard g45 = g46; guard g46 = g47; guard g47 = g48;
        guard g48 = g49; guard g49 = g50; guard g50 = g51; guard g51 = g52;
        guard g52 = g53; guard g53 = g54; guard g54 = g55; guard g55 = g56;
        guard g56 = g57; guard g57 = g58; guard g58 = g59; guard g59 = g60;
        guard g60 = g61; guard g61 = g62; guard g62 = g63; guard g63 = g64;
        guard g64 = true;
        state A;
    }
}

fn main() {}
