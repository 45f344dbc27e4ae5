//! The prefix codes of a pose. Each digit is the length of one symbol's code, in hexadecimal.
//!
//! The lengths are Huffman's for the bodies of a crowded fight, at round trips of up to 300 ms. Every
//! symbol has a code of at most 10 bits, so a body that moves in another way costs little more.

use crate::huffman::Code;

/// How a row begins: 18 if its state has changed, plus 9 if it has not moved, plus the size of the
/// error in its facing; or 36 if it is removed. The code is chosen by what the row did last: 12 if it
/// faced its target, plus 6 if its state changed or it plays a motion, plus 3 if it did not move, plus
/// 0 to 2 for how far it turned.
pub static HEADS: [Code<37>; 24] = [
    Code::new(b"23433449a88a8899aa68776555a8aaaaa98aa"),
    Code::new(b"34323348aaaa8889aa87776666aaaaaaaaaa9"),
    Code::new(b"65432237aaaaa888aa98876557aaaaaaaaaaa"),
    Code::new(b"aaaaa9aaa18879aaaa78a99656a2aa8aaa8a3"),
    Code::new(b"7757888886643877774544553376775775777"),
    Code::new(b"6564534886656535888656644586885675688"),
    Code::new(b"1aaaa88aa3aaaaaaaa57654445a6aa9a976aa"),
    Code::new(b"18665436a4aaaa97aa58786765a69aa9a89a8"),
    Code::new(b"27654325a5aa9996aa79876645a8aaaaa88a8"),
    Code::new(b"6aa98758a1aaaaaaaa78976555a28977877aa"),
    Code::new(b"3886644783754478884877764583878776788"),
    Code::new(b"38a6665aa27766556a67556555a587664649a"),
    Code::new(b"12455579a779aaaaaa67878889aaaaaaaaaaa"),
    Code::new(b"12455679a8778aaaaa7677877aaaaaaaaaaaa"),
    Code::new(b"22334569a8768aaaaa76666778aaaa9aaaaaa"),
    Code::new(b"3334555aa246a79aaa7887aa9aa76aaa8aaa4"),
    Code::new(b"3334445aa26aaaaaaa86a5675aa9a98997aaa"),
    Code::new(b"3333344aa35aaaaaaa66679a6aaaaaaaaaaaa"),
    Code::new(b"1344556776689aaaaa5577777aa9aaaaaaaaa"),
    Code::new(b"13345667a87679aaaa6766899aaaaaaaaaaa9"),
    Code::new(b"22334557a988889aaa766668aaaaaaaaaaaa7"),
    Code::new(b"56668aaaa2235578aa5655778aa66667aaaa7"),
    Code::new(b"5573774763366666666664666666666666666"),
    Code::new(b"3335674772777777777577777777677777777"),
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
