// A game with no graphics. It walks up to an enemy, takes a hit, and rolls through another.
//
//   export LD_LIBRARY_PATH=$PWD/target/debug
//   dotnet run --project bindings/csharp/Example -- 127.0.0.1:4433 .aggro/cert.pem
//   dotnet run --project bindings/csharp/Example -- --solo default.pack

using System;
using System.IO;
using System.Threading;
using Aggro;

if (args.Length != 2) return Fail("usage: Example HOST:PORT CERT.pem, or Example --solo PACK");
var isSolo = args[0] == "--solo";
using var client = isSolo
    ? Client.Solo(new SoloPlay(File.ReadAllBytes(args[1])) { Encounter = "sparring" })
    : Client.Connect(new Join(args[0])
    {
        Certificate = File.ReadAllText(args[1]),
        Room = "csharp",
        Name = "knight",
        Encounter = "sparring",
    });

bool isMaster = false, wasHit = false, hasDodged = false;
for (var frame = 0; frame < 60 * 90; frame++)
{
    if (client.Update(1f / 60) == State.Ended) return Fail(client.Ending!.Message);
    client.Drive(ReadControls(client, mayDodge: wasHit));
    // A game reads the figures and draws them here.

    while (client.PollEvent(out var next))
    {
        var isOnMe = next.Kind == EventKind.Confirmed && next.Body.Role == Role.Player;
        if (next.Kind == EventKind.Granted)
        {
            Console.WriteLine($"master of enemy {next.Body.Id}");
            isMaster = true;
        }
        else if (isOnMe && next.Outcome == Outcome.Hit)
        {
            Console.WriteLine($"hit for {next.Value}");
            wasHit = true;
        }
        else if (isOnMe && next.Outcome == Outcome.Evaded)
        {
            Console.WriteLine("dodged");
            hasDodged = true;
        }
    }
    if (isMaster && wasHit && hasDodged) return 0;
    // Solo play keeps the game's clock, so it need not wait.
    if (!isSolo) Thread.Sleep(16);
}
return Fail("the fight did not go as planned");

// Stands in for a gamepad.
static Controls ReadControls(Client client, bool mayDodge)
{
    var controls = new Controls();
    if (!client.ReadMe(out var me)) return controls;
    var nearest = float.PositiveInfinity;
    foreach (ref readonly var enemy in client.ReadEnemies())
    {
        float x = enemy.Position.X - me.Position.X, z = enemy.Position.Z - me.Position.Z;
        var distance = MathF.Sqrt(x * x + z * z);
        if (distance >= nearest) continue;
        nearest = distance;
        // A grunt's swing lands at its frame 32.
        var isLanding = client.Name(enemy.Motion) == "grunt-swing" && enemy.MotionFrame is >= 26 and < 32;
        var dodges = mayDodge && isLanding;
        controls.Action = dodges ? client.FindMove("dodge") : MotionId.None;
        (controls.TravelX, controls.TravelZ) = dodges || distance > 1.5f ? (x, z) : (0, 0);
    }
    return controls;
}

static int Fail(string message)
{
    Console.Error.WriteLine(message);
    return 1;
}
