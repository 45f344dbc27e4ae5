using System.Collections.Generic;
using Aggro;

/// <summary>A frame loop that uses everything that a game may use in a frame.</summary>
sealed class Game
{
    readonly Client client;
    readonly Dictionary<Body, string?> motions = new(1024);
    readonly HashSet<Attack> flying = new(1024);
    int frames;

    public Game(Client client) => this.client = client;

    public int Ticks, Shots, Hitboxes, Telegraphs, Contacts, Joins;
    public string? Joined;

    public void Frame()
    {
        if (client.Update(1f / 60) == State.Ended) throw client.Ending!;
        Ticks += (int)client.Frame.Due;
        var strike = client.FindMove("strike");
        var controls = new Controls { TravelZ = 0.2f, Face = 1, Action = client.CanBegin(strike) ? strike : default };
        if (frames++ % 2 == 0) client.Drive(controls);
        while (client.Steer(controls, out var input))
        {
            Program.Hold(client.Submit(input, out var lived) && lived.Body.Role == Role.Player, "a tick was due");
        }

        if (client.ReadMe(out var me))
        {
            Program.Hold(client.KindName(me) == "knight" && me.MaxHealth == 100, "the player is garbled");
            Program.Hold(client.Name(Names.Meters, client.Frame.GetMeter(1).Id) != null, "a meter has no name");
        }
        motions.Clear();
        foreach (ref readonly var player in client.ReadPlayers()) motions.Add(player.Body, client.Name(player.Motion));
        foreach (ref readonly var enemy in client.ReadEnemies())
        {
            motions.Add(enemy.Body, client.Name(enemy.Motion));
            Program.Hold(client.KindName(enemy) != null && enemy.MotionProgress < 1, "an enemy is garbled");
        }
        flying.Clear();
        foreach (ref readonly var shot in client.ReadShots()) flying.Add(shot.Attack);
        Shots += flying.Count;
        Hitboxes += client.ReadHitboxes().Length;
        Telegraphs += client.ReadTelegraphs().Length;
        while (client.PollEvent(out var next))
        {
            if (next.Kind == EventKind.Confirmed) Contacts++;
            if (next.Kind == EventKind.Joined) (Joined, Joins) = (next.Text, Joins + 1);
        }
    }
}
