#nullable enable
namespace Aggro.Hosting
{
    /// <summary>The pieces of an engine's model, as a <see cref="PartDriver"/> uses them.</summary>
    public interface IParts
    {
        /// <summary>
        /// Shows a part as whole, broken or severed. <paramref name="isNews"/> says that it has changed
        /// in view, and so deserves an effect. An enemy may also come into view with its tail long gone.
        /// </summary>
        void Show(string name, in Hurtbox part, bool isNews);
    }

    /// <summary>Holds one model's pieces to one figure: all at first, and then each that changes.</summary>
    public sealed class PartDriver
    {
        const int MaxParts = 16;

        readonly IParts model;
        Body body;
        uint broken;

        public PartDriver(IParts model) => this.model = model;

        public void Draw(Client client, in Figure figure)
        {
            var isKnown = figure.Body == body;
            var changed = isKnown ? figure.Broken ^ broken : uint.MaxValue;
            if (changed == 0) return;
            (body, broken) = (figure.Body, figure.Broken);
            // The model may read parts itself, which would overwrite the client's list.
            var shown = client.ReadParts(body);
            System.Span<Hurtbox> parts = stackalloc Hurtbox[MaxParts];
            shown.CopyTo(parts);
            for (var at = 0; at < shown.Length; at++)
            {
                if ((changed >> at & 1) != 0) model.Show(client.Name(Names.Parts, parts[at].Part) ?? "", parts[at], isKnown);
            }
        }
    }
}
