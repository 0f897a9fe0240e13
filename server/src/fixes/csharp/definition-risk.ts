import { nameOf, type TypeDeclaration } from "../../languages/csharp/syntax";
import { slotsOf } from "../../semantics/csharp/storage";
import type { Definition } from "../../semantics/csharp/types";
import { extensionOf } from "../../workspace/paths";
import { ProjectSources } from "../project-sources";
import { riskAt } from "./risk";
import { type Codebase, inactiveIn } from "./uses/codebase";
import { spanOf, type Trace } from "./uses/trace";

/** Attributes that neither read a type's layout nor set a source generator going. */
const INERT_ATTRIBUTE =
  /^(StructLayout|InlineArray|Serializable|Obsolete|Native(TypeName|Name)|Debugger\w+|(Generated|Compiler)\w+|SuppressMessage|\w*OSPlatform|EditorBrowsable|ExcludeFromCodeCoverage|Guid|CLSCompliant|ComVisible|UnmanagedFunctionPointer|SuppressUnmanagedCodeSecurity|SkipLocalsInit)$/;

/** What the declarations of a struct and of its holders put in the way of any change to its layout. */
export function definitionRisk(own: Definition, { types, codebase }: Trace): string | undefined {
  for (const definition of types) {
    const risk =
      definition.parts.flatMap((part) => partRisk(part, own, codebase) ?? [])[0] ?? unreadUseRisk(definition, codebase);
    if (risk) return risk;
  }
  return copyRisk(own, codebase) ?? enumerationRisk(own, codebase);
}

function partRisk(part: TypeDeclaration, own: Definition, codebase: Codebase): string | undefined {
  const name = `'${part.name.text}'`;
  const { code, at } = codebase.placeOf(part.name);
  const from = at - part.tokens.indexOf(part.name);
  const hidden = inactiveIn({ code, from, to: code.partner(code.find(at, /^[{;]$/)) }).find(
    ({ offset, text }) => offset > part.start.offset || text.startsWith("StructLayout"),
  );
  if (hidden) return riskAt(`${name} has parts in code that #if leaves out`, hidden.span);

  const unknown = part.attributes.find((each) => !INERT_ATTRIBUTE.test(each.name));
  if (unknown)
    return riskAt(`${name} has the attribute '${unknown.name}', which may rest on its fields`, part.name.span);
  if (own.parts.includes(part)) return undefined;
  const layout = part.attributes.find((each) => each.name === "StructLayout");
  const isFixed = layout?.named.has("Size") || layout?.positional[0]?.at(-1)?.text === "Explicit";
  const held = `'${own.parts[0].name.text}'`;
  return isFixed
    ? riskAt(`${held} is also held by ${name}, whose offsets or size are written as numbers`, part.name.span)
    : undefined;
}

/** Code that is compiled with C#, or that loads its assembly. */
const UNREAD_EXTENSION = /^\.(vb|fs|fsx|csx|razor|cshtml|xaml|tt|ttinclude|ps[m]?1|py|il|linq|ipynb|dib)$/;

function unreadUseRisk({ parts: [{ name }] }: Definition, { workspace }: Codebase): string | undefined {
  const pattern = new RegExp(`\\b${nameOf(name)}\\b`);
  for (const { file } of ProjectSources.of(workspace).others.withRole("program")) {
    const offset = UNREAD_EXTENSION.test(extensionOf(file.path)) ? file.text.search(pattern) : -1;
    if (offset >= 0)
      return riskAt(`'${name.text}' is also named in a file that is not read`, { file, offset, length: 0 });
  }
  return undefined;
}

/** Code that goes through all the types of an assembly meets the struct without naming it. */
function enumerationRisk({ parts: [{ name }] }: Definition, codebase: Codebase): string | undefined {
  const places = ["GetTypes", "GetExportedTypes", "DefinedTypes", "GetNestedTypes"].flatMap((word) =>
    codebase.placesOf(word),
  );
  const found = places.find(({ code }) =>
    /\b(SizeOf|OffsetOf|GetFields|StructLayoutAttribute)\b/.test(code.file.file.text),
  );
  return found && riskAt(`'${name.text}' may be looked at through reflection`, spanOf(found));
}

/** Two programs that each declare the struct may exchange its bytes. */
function copyRisk(own: Definition, codebase: Codebase): string | undefined {
  const [{ name }] = own.parts;
  const fieldsOf = (definition: Definition): string =>
    slotsOf(definition)
      .map(({ syntax }) => syntax.name.text)
      .join();
  const typesOf = (definition: Definition): string =>
    slotsOf(definition)
      .map(({ syntax }) => syntax.typeText)
      .join();
  const copy = codebase
    .codesNaming(nameOf(name))
    .flatMap(({ assembly }) => assembly.compilation.definitionsNamed(nameOf(name)))
    .filter((other) => !other.parts.some((part) => part.name.file === name.file && part.name.offset === name.offset))
    .filter(
      (other) =>
        other.compilation !== own.compilation || other.fullName === own.fullName || own.compilation.input.nearness,
    )
    .find((other) => fieldsOf(other) === fieldsOf(own) || typesOf(other) === typesOf(own));
  return copy && riskAt(`'${name.text}' has a second definition`, copy.parts[0].name.span);
}
