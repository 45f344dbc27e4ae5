//! The prefix codes of a pose. Each digit is the length of one symbol's code, in hexadecimal.
//!
//! The lengths are Huffman's for the bodies of a crowded fight, at round trips of up to 300 ms. Every
//! symbol has a code of at most 10 bits, so a body that moves in another way costs little more.

use crate::huffman::Code;

/// How a row begins: 18 if its state has changed, plus 9 if it has not moved, plus the size of its
/// turn; or 36 if it is removed. The code is chosen by what the row did last: 6 if its state changed
/// or it plays a motion, plus 3 if it did not move, plus 0 to 2 for how far it turned.
pub static HEADS: [Code<37>; 12] = [
    Code::new(b"2233446aa7999aaaaa67677777aaaaaaaaaaa"),
    Code::new(b"4322345aa799899aaa77777778aaaaaaaaaaa"),
    Code::new(b"44332338a8998789aa88766668aaaaaaaaaaa"),
    Code::new(b"5545566aa178788aaa78989677a3aaaa9a9a4"),
    Code::new(b"4433345aa454467aaa78665656a9aa8aa79aa"),
    Code::new(b"54433349a4756546aa76686557a89a78868a9"),
    Code::new(b"1676889aa3aaaaaaaa56655445a6aaaaa87aa"),
    Code::new(b"23334447a4aaaaa8aa67766777a7aaaaa9aa9"),
    Code::new(b"25443336a5a9a997aa67766656a7aaaaa89a7"),
    Code::new(b"6a988758a1aaaaaaaa77876555a29988877a9"),
    Code::new(b"3884754783764468884876764583888876788"),
    Code::new(b"3567665aa26756556a67656555a5887646599"),
];

/// How far a row is from where it was expected: 8 times the size of the error along x, plus that along
/// z. The code is chosen by 4 times 0 to 3 for how far it turns, plus 0 to 3 for its last error.
pub static ERRORS: [Code<64>; 16] = [
    Code::new(b"336789aa335778aa655668aa7766668a8766568a98866689aaa88787aaaaa976"),
    Code::new(b"446789aa445678aa6555678a6655567a8765556998755469aa876678aaaa9987"),
    Code::new(b"547789aa4567678a7655667a7755557a8665456887655558a8776567aaaa8876"),
    Code::new(b"5577889a5567779a7666667977665667876555678766545699766555aa977654"),
    Code::new(b"435799aa335678aa545667aa7665679a8766568a9876667aaa99878aaaaaaaaa"),
    Code::new(b"556778aa5456679a6555568a7655557a7655456987655568a9876669aaaa9899"),
    Code::new(b"667787aa6566679a6655668a765555798655446977654458a9876568aaa99888"),
    Code::new(b"6677789a6666678a7655668976555578766555678765445698776556aa987666"),
    Code::new(b"6566799a5556779a6545568a6554567a7655456a9766556999876669aaaa999a"),
    Code::new(b"8777789a7666678a7655568a7654557a765544698765445898876568aaaa9888"),
    Code::new(b"8788789a7777768a8766667977655569776544588665444898765457aa998876"),
    Code::new(b"8888989a877777898776667987665567876555568765544698765445a9976655"),
    Code::new(b"a898a89a8887768a9868667987864668a76444578666444698765456a9987666"),
    Code::new(b"9aa8779aa8887789a877666988766568776554577665434698665456a9987666"),
    Code::new(b"aa99a88aaa99877a99a7866999766567a88654578765434687665445a9977655"),
    Code::new(b"aa99898aaa9998889998776799886657897655569866544587655444a8776544"),
];
